// SPDX-License-Identifier: Apache-2.0
#include <gmock/gmock.h>

#include "support/digest.h"
#include "support/errors.h"
#include "support/process.h"
#include "support/sqlite.h"

namespace assay {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Captured shell(const std::string& script) {
  return capture({.argv = {"sh", "-c", script}, .env = {{"PATH", "/usr/bin:/bin"}}});
}

TEST(Process, GivesBothStreamsAndTheStatus) {
  const Captured done = shell("echo out; echo err >&2; exit 3");
  EXPECT_THAT((Strings{done.out, done.err}), ElementsAre("out\n", "err\n"));
  EXPECT_EQ(done.status, 3);
  EXPECT_EQ(shell("kill -KILL $$").status, 137);
  EXPECT_EQ(capture({.argv = {"no-such-program"}}).status, 127);
}

TEST(Process, InheritsNoDescriptorsAndNoInput) {
  const Fd extra(dup2(STDERR_FILENO, 77));
  EXPECT_EQ(shell("test ! -e /proc/self/fd/77 && ! read -r line").status, 0);
}

TEST(ShellQuote, KeepsAnyTextOneWord) {
  for (const std::string word : {"", "a b", "it's", R"($(x) `y` \ "z")", "*\n~"}) {
    EXPECT_EQ(shell("printf '[%s]' " + shell_quote(word)).out, "[" + word + "]");
  }
}

TEST(Files, AFailedWriteNamesTheFileAndTheCause) {
  EXPECT_THAT([] { write_file("/dev/full", "x"); },
              ThrowsMessage<WorkError>(HasSubstr("/dev/full: No space left")));
}

TEST(Files, AnEscapedFolderIsNoPattern) {
  const TempDir dir;
  write_file(dir.path() / "a[1]*/x.txt", "");
  write_file(dir.path() / "a1/x.txt", "");
  EXPECT_THAT(expand_glob(escape_glob((dir.path() / "a[1]*").native()) + "/*.txt"),
              ElementsAre(dir.path() / "a[1]*/x.txt"));
}

TEST(Files, ALockHasOneHolder) {
  const TempDir dir;
  Fd first = try_lock(dir.path() / "lock");
  EXPECT_FALSE(try_lock(dir.path() / "lock").is_open());
  first.close();
  EXPECT_TRUE(try_lock(dir.path() / "lock").is_open());
}

TEST(Digest, OfAFileIsGitsOwn) {
  const TempDir dir;
  write_file(dir.path() / "file", "hello\n");
  EXPECT_EQ(blob_id_of_file(dir.path() / "file"), "ce013625030ba8dba906f756967f9e9ca394464a");
  EXPECT_EQ(blob_id(""), "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391");
  EXPECT_NE(digest_of({"ab", "c"}), digest_of({"a", "bc"}));
}

TEST(Database, KeepsBytesAndSaysWhenAFileIsNoDatabase) {
  const TempDir dir;
  Database database(dir.path() / "db");
  const std::string bytes("a\0'\xff", 4);
  EXPECT_EQ(database.value("SELECT CAST(? AS BLOB)", {bytes}), bytes);

  write_file(dir.path() / "text", std::string(200, 'x'));
  EXPECT_THAT([&] { Database(dir.path() / "text").value("PRAGMA user_version"); },
              ThrowsMessage<WorkError>(HasSubstr("not a database")));
}

}  // namespace
}  // namespace assay
