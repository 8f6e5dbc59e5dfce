// SPDX-License-Identifier: Apache-2.0
// Each download of a validation fails in turn.
#include "tests/candidate/release_sandbox.h"
#include "tests/faults/faults.h"
#include "tests/web_server.h"

namespace assay::test {
namespace {

enum class Mishap { refused, missing, cut, stalled };

class FailingDownloads : public ReleaseSandbox {
 protected:
  fs::path desk() const { return outside() / "desk"; }

  /// Requests from `from` to `to` suffer. Also gives how many were made.
  std::pair<Answer, int> validate(Mishap mishap, int from, int to) const {
    std::atomic<int> requests = 0;
    const WebServer server([&](const WebRequest& request) {
      WebReply reply = WebServer::from_folder(outside(), request);
      const int number = ++requests;
      if (number < from || number > to) return reply;
      if (mishap == Mishap::refused) return WebReply{.status = 503};
      if (mishap == Mishap::missing) return WebReply{.status = 404};
      reply.cut_after = reply.body.size() / 2;
      reply.stalls = mishap == Mishap::stalled;
      return reply;
    });
    fs::create_directories(desk());
    Answer answer = ask({"validate", "-C", desk(), server.url("/dist/"), "--repo", root(), "--keys",
                         server.url("/trusted/KEYS"), "--attempts", "2", "--timeout", "1"});
    EXPECT_EQ(integrity_of(desk() / ".assay"), "ok");
    return {std::move(answer), requests.load()};
  }

  void expect_outcomes(Mishap mishap, int request) const {
    SCOPED_TRACE("mishap " + std::to_string(static_cast<int>(mishap)) + " at request " +
                 std::to_string(request));
    const Answer once = validate(mishap, request, request).first;
    EXPECT_EQ(once.status, mishap == Mishap::missing ? 3 : 0) << once.log;
    const Answer for_good = validate(mishap, request, 1000).first;
    EXPECT_EQ(for_good.status, 3) << for_good.log;
    EXPECT_THAT(for_good.text("/error/cause"), StartsWith("cannot download"));
  }
};

TEST_F(FailingDownloads, AreMadeGoodOrEndTheCommandWithoutAVerdict) {
  cut();
  const auto [usual, requests] = validate(Mishap::cut, 0, 0);
  ASSERT_EQ(usual.text("/vote/suggested"), "+1");
  ASSERT_GE(requests, 5);
  const int faults = 4 * requests;
  for (int fault = 0; fault < faults; fault += step_for(faults, 3))
    expect_outcomes(static_cast<Mishap>(fault % 4), (fault / 4) + 1);
  std::cout << requests << " requests\n";
}

}  // namespace
}  // namespace assay::test
