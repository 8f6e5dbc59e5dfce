// SPDX-License-Identifier: Apache-2.0
#include "core/settings.h"
#include "testing/assertions.h"
#include "testing/fake_environment.h"

namespace oprt::test {
namespace {

Settings with(const std::map<std::string, std::string>& variables) {
  return read_settings(environment_of(variables));
}

TEST(Settings, TheDebugCheckIsOffUnlessAskedFor) {
  EXPECT_FALSE(with({}).onednn_debug);
  for (const char* value : {"", "0", "off", "OFF", "false", "no"}) {
    EXPECT_FALSE(with({{"OPRT_ONEDNN_DEBUG", value}}).onednn_debug) << value;
  }
  for (const char* value : {"1", "on", "On", "true", "yes"}) {
    EXPECT_TRUE(with({{"OPRT_ONEDNN_DEBUG", value}}).onednn_debug) << value;
  }
}

TEST(Settings, AnAliasCountsUnlessTheOwnNameIsSet) {
  EXPECT_TRUE(with({{"MXNET_MKLDNN_DEBUG", "1"}}).onednn_debug);
  EXPECT_FALSE(with({{"MXNET_MKLDNN_DEBUG", "1"}, {"OPRT_ONEDNN_DEBUG", "off"}}).onednn_debug);
}

TEST(Settings, ChooseTheBackEndAndTheEngine) {
  const Settings chosen = with({{"OPRT_BACKEND", "cuda"}, {"OPRT_ENGINE_THREADS", "0"}});
  EXPECT_EQ(chosen.backend, Backend::cuda);
  EXPECT_EQ(chosen.engine_threads, 0U);
  EXPECT_GT(with({}).engine_threads, 0U);
}

TEST(Settings, ABadValueIsQuotedWithWhatWouldDo) {
  EXPECT_TRUE(fails_with([] { with({{"OPRT_ONEDNN_DEBUG", "maybe"}}); },
                         {"OPRT_ONEDNN_DEBUG is 'maybe', but must be on, off, 1 or 0"}));
  EXPECT_TRUE(fails_with([] { with({{"OPRT_ONEDNN_DEBUG", "on"}, {"MXNET_MKLDNN_DEBUG", "2"}}); },
                         {"MXNET_MKLDNN_DEBUG is '2'"}));
  EXPECT_TRUE(fails_with([] { with({{"OPRT_BACKEND", "gpu"}}); }, {"reference, onednn, cuda"}));
  EXPECT_TRUE(fails_with([] { with({{"OPRT_ENGINE_THREADS", "257"}}); }, {"from 0 to 256"}));
}

}  // namespace
}  // namespace oprt::test
