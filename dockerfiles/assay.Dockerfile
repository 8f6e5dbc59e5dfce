# SPDX-License-Identifier: Apache-2.0
# assay itself, with GCC, CMake, Ninja and ccache. The context is the top of the repository.
ARG BASE=debian:12-slim
FROM ${BASE} AS tools
COPY dockerfiles/install-packages dockerfiles/build.txt /opt/packages/
RUN /opt/packages/install-packages build

FROM tools AS builder
COPY . /assay
RUN cmake -S /assay --preset assay -B /build -DASSAY_WERROR=OFF \
 && cmake --build /build && cmake --install /build --prefix /staged --strip

FROM tools
COPY --from=builder /staged/ /usr/local/
WORKDIR /project
CMD ["assay", "--help"]
