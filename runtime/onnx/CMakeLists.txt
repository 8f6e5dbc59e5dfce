# SPDX-License-Identifier: Apache-2.0
# These only call operators, so heavier optimisation would buy nothing but compile time.
set(light_optimisation $<$<NOT:$<CONFIG:Debug>>:-O1>)

oprt_find_sources(sources . importers)
oprt_add_objects(oprt_onnx ${sources})
target_compile_options(oprt_onnx PRIVATE ${light_optimisation})
target_sources(oprt PRIVATE $<TARGET_OBJECTS:oprt_onnx>)

if(USE_ONNX OR "${USE_ONNX}" STREQUAL "")
  find_package(Protobuf QUIET)  # ONNX's package needs its targets.
  if(Protobuf_FOUND)
    find_package(ONNX QUIET)
  endif()
endif()

if(ONNX_FOUND)
  # Only the generated classes are linked: libonnx itself would slow the start of every program.
  oprt_add_objects(oprt_protobuf protobuf/decode.cpp protobuf/encode.cpp)
  target_compile_options(oprt_protobuf PRIVATE ${light_optimisation})
  target_compile_definitions(oprt_protobuf PRIVATE OPRT_ONNX_VERSION="${ONNX_VERSION}")
  target_link_libraries(oprt_protobuf PRIVATE onnx_proto protobuf::libprotobuf)
  target_sources(oprt PRIVATE $<TARGET_OBJECTS:oprt_protobuf>)
  get_target_property(onnx_library onnx_proto LOCATION)
  target_link_libraries(oprt PRIVATE ${onnx_library} ${Protobuf_LIBRARIES})
elseif(USE_ONNX)
  message(FATAL_ERROR "USE_ONNX needs ONNX and protobuf (Debian: libonnx-dev, libprotobuf-dev)")
else()
  target_sources(oprt PRIVATE absent/encoding.cpp)
endif()
set(oprt_has_onnx ${ONNX_FOUND} PARENT_SCOPE)
