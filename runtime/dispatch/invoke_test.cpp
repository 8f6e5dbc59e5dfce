// SPDX-License-Identifier: Apache-2.0
#include "dispatch/invoke.h"

#include <stdexcept>
#include <thread>

#include "backends/size_guard.h"
#include "core/tensor_data.h"
#include "dispatch/backends.h"
#include "dispatch/dispatch.h"
#include "oprt/error.h"
#include "oprt/ops.h"
#include "ops/binary.h"
#include "testing/assertions.h"

namespace oprt::test {

// Outside the unnamed namespace, so that even the dynamic loader can name it.
[[gnu::noinline]] bool broken_kernel(const ops::Binary& /*op*/, const Call& /*call*/) {
  throw Error("the kernel broke");
}

namespace {

bool throws_foreign(const ops::Binary& /*op*/, const Call& /*call*/) {
  throw std::length_error("not one of ours");
}

bool declines(const ops::Binary& /*op*/, const Call& /*call*/) {
  return false;
}

bool gives_nine(const ops::Binary& /*op*/, const Call& call) {
  call.output()[0] = 9;
  return true;
}

/// 1 + 2, on a back end with these kernels.
Tensor add_on(const KernelSet& kernels) {
  const DispatchScope scope({.kernels = &kernels});
  return add(Tensor::full({1}, 1), Tensor::full({1}, 2));
}

TEST(Invoke, AnErrorOnAWorkerComesBackAtTheReadWithItsFrames) {
  const KernelSet kernels{Backend::onednn, {kernel<ops::Binary, broken_kernel>()}};
  const Tensor later = softmax(add_on(kernels));
  try {
    later.wait();
    FAIL() << "nothing was thrown";
  } catch (const Error& error) {
    EXPECT_TRUE(contains(error.what(), {"add: the kernel broke [inputs (1), (1)]\nStack trace:\n",
                                        " in oprt::test::broken_kernel("}));
  }
}

TEST(Invoke, AForeignExceptionBecomesAnErrorAndTheEngineGoesOn) {
  const KernelSet kernels{Backend::onednn, {kernel<ops::Binary, throws_foreign>()}};
  EXPECT_TRUE(refuses([&] { add_on(kernels).wait(); }, {"add: not one of ours"}));
}

TEST(Invoke, ADeclinedCallGoesToTheNextKernelAndLastToTheReference) {
  const KernelSet two{Backend::cuda,
                      {kernel<ops::Binary, declines>(), kernel<ops::Binary, gives_nine>()}};
  EXPECT_TRUE(holds(add_on(two), {1}, {9}));
  const KernelSet one{Backend::cuda, {kernel<ops::Binary, declines>()}};
  EXPECT_TRUE(holds(add_on(one), {1}, {3}));
  EXPECT_EQ(one.ran, 0);
}

TEST(SizeGuard, DeclinesATensorOf2GiB) {
  const auto call_with = [](std::int64_t length) {
    return Call{.inputs = {},
                .outputs = {std::make_shared<TensorData>(Shape{length}, DType::float32)}};
  };
  EXPECT_TRUE(fits_32_bits(call_with((1L << 29) - 1)));
  EXPECT_FALSE(fits_32_bits(call_with(1L << 29)));
}

TEST(BackendScope, NestsAndBelongsToOneThread) {
  const Backend outside = current_backend();
  {
    const BackendScope outer(Backend::reference);
    {
      const BackendScope inner(fastest_cpu_backend());
      EXPECT_EQ(current_backend(), fastest_cpu_backend());
    }
    EXPECT_EQ(current_backend(), Backend::reference);
    std::thread([&] { EXPECT_EQ(current_backend(), outside); }).join();
  }
  EXPECT_EQ(current_backend(), outside);
}

TEST(BackendScope, OpensJustForABackEndThatIsAvailable) {
  for (const Backend backend : {Backend::reference, Backend::onednn, Backend::cuda}) {
    const auto open = [=] { const BackendScope scope(backend); };
    if (is_available(backend)) {
      EXPECT_NO_THROW(open());
    } else {
      EXPECT_TRUE(
          fails_with(open, {to_string(backend), "not available", why_unavailable(backend)}));
    }
  }
}

}  // namespace
}  // namespace oprt::test
