// SPDX-License-Identifier: Apache-2.0
#include "support/mail.h"

#include <gtest/gtest.h>

#include "support/mail_text.h"

namespace assay {
namespace {

std::string body_of(const std::string& headers, const std::string& body) {
  return parse_mail("From: A <a@example.org>\n" + headers + "\n" + body).value_or(Mail{}).body;
}

TEST(Mail, ReadsEncodedHeadersAndTheDateInUtc) {
  const Mail mail = parse_mail(
                        "From: =?iso-8859-1?q?Ren=E9_Ott?= <rene@example.org>\r\n"
                        "Subject: [VOTE] one\r\n two\r\nDate: Thu, 1 Jan 1970 02:00:10 +0200\r\n"
                        "Message-ID: <b@x>\r\nIn-Reply-To: <a@x>\r\nReferences: <z@x> <a@x>\r\n"
                        "List-Post: <mailto:dev@example.org>\r\n\r\nHello\r\n")
                        .value_or(Mail{});

  EXPECT_EQ(mail.from.at(0).name, "René Ott");
  EXPECT_EQ(mail.subject, "[VOTE] one two");
  EXPECT_EQ(mail.date, 10);
  EXPECT_EQ(mail.in_reply_to, "a@x");
  EXPECT_EQ(mail.references, (Strings{"z@x", "a@x"}));
  EXPECT_EQ(mail.list_post, "dev@example.org");
  EXPECT_EQ(mail.body, "Hello\n");
}

TEST(Mail, ALineOfBlanksEndsTheHeadersUnlessMoreFollow) {
  EXPECT_EQ(body_of("Subject: a\n ", "+1\n\nBye\n"), "+1\n\nBye\n");
  EXPECT_EQ(body_of("Subject: a \r\n\t\r", "Vote: +1 \r\n\r\n"), "Vote: +1 \n\n");
  EXPECT_EQ(body_of("Subject: a\n \n b\n \nTo: c@example.org\n", "+1\n"), "+1\n");
}

TEST(Mail, TextWithoutMailHeadersIsNoMail) {
  EXPECT_FALSE(parse_mail(""));
  EXPECT_FALSE(parse_mail("Hello all,\nFrom: me\n"));
  EXPECT_FALSE(parse_mail("https://example.org/rc1/\n"));
  EXPECT_FALSE(parse_mail("From a@example.org Mon Jan  1 10:00:00 2024"));
}

TEST(Mail, ReadsSendersAsArchivesWriteThem) {
  const auto sender = [](const std::string& from) {
    const Mailbox box = parse_mail("From: " + from + "\n\nx").value_or(Mail{}).from.at(0);
    return box.name + "|" + box.address;
  };
  EXPECT_EQ(sender("ann at example.org (Ann Lee)"), "Ann Lee|ann@example.org");
  EXPECT_EQ(sender("Ann Lee <[email protected]>"), "Ann Lee|");
  EXPECT_EQ(sender("Ann Lee"), "Ann Lee|");
}

TEST(Mail, DecodesTransferEncodingsAndCharacterSets) {
  EXPECT_EQ(body_of("Content-Type: text/plain; charset=iso-8859-1\n"
                    "Content-Transfer-Encoding: quoted-printable\n",
                    "+=\n1 s=  \nch=F6n\n"),
            "+1 schön\n");
  EXPECT_EQ(
      body_of("Content-Type: text/plain; charset=gb18030\nContent-Transfer-Encoding: base64\n",
              "KzEgusM=\n"),
      "+1 好\n");
  EXPECT_EQ(body_of("Content-Type: text/plain; charset=us-ascii\n", "−1\n"), "−1\n");
  EXPECT_EQ(body_of("", "sch\xF6n\n"), "schön\n");
  EXPECT_EQ(body_of("Content-Type: text/plain; charset=no-such\n", "+1\n"), "+1\n");
}

TEST(Mail, PrefersPlainTextAndLeavesAttachmentsOut) {
  EXPECT_EQ(body_of("Content-Type: multipart/alternative; boundary=b\n",
                    "--b\nContent-Type: text/html\n\n<p>rich</p>\n--b\n\nplain\n--b--\n"),
            "plain\n");
  EXPECT_EQ(body_of("Content-Type: multipart/mixed; boundary=b\n",
                    "--b\n\nsee the log\n--b\nContent-Type: text/plain; name=log\n\n-1\n"
                    "--b\nContent-Type: message/rfc822\n\nFrom: b@example.org\n\n+1\n--b--\n"),
            "see the log\n");
}

TEST(Mail, JoinsFlowedLinesOfOneDepth) {
  EXPECT_EQ(unflowed("one \ntwo\n> a \n> b \nmine\n-- \nme\n", false),
            "one two\n> a b \nmine\n-- \nme\n");
  EXPECT_EQ(unflowed("https://example.org/a \nb\n", true), "https://example.org/ab\n");
}

TEST(Mail, UndoesTheEscapesOfSignaturesAndMboxes) {
  EXPECT_EQ(unescaped_body("-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n- -1\n"
                           "-----BEGIN PGP SIGNATURE-----\n\n+1x\n-----END PGP SIGNATURE-----\n"),
            "-1\n");
  EXPECT_EQ(unescaped_body(">From here, fine\n"), "From here, fine\n");
  EXPECT_EQ(unescaped_body(">Hi,\n>From here, fine\n"), ">Hi,\n>From here, fine\n");
}

TEST(Mail, MarksQuotationsInHtml) {
  EXPECT_EQ(html_to_text("<STYLE>a{b:-1}</STYLE><!-- x --><div title='a>b'>&#x2B;1&nbsp;&lt;ok&gt;"
                         "</div><blockquote>a<br>b</div><blockquote>c</blockquote></blockquote>d"),
            "+1 <ok>\n> a\n> b\n>> c\nd\n");
  EXPECT_EQ(html_to_text("&#8722;1 <s>+1</s> a < b &odd;"), "−1 a < b &odd;\n");
}

TEST(Mail, SplitsAnMboxOnlyAtItsSeparators) {
  const std::string one = "From a@x Mon Jan  1 10:00:00 2024\nFrom: a@x\n\nFrom here on\n\n";
  const std::string two = "From - Mon Jan  1 11:00:00 2024\nFrom: b@x\n\nBye\n";
  const std::string mbox = one + two;

  EXPECT_EQ(split_mbox(mbox), (std::vector<std::string_view>{one, two}));
  EXPECT_EQ(parse_mail(mbox).value_or(Mail{}).body, "From here on\n\n");
}

TEST(Mail, AReplyThreadsAndSurvivesBeingWritten) {
  Mail reply = reply_to({.list_post = "dev@example.org",
                         .subject = "[VOTE] Größe",
                         .id = "b@x",
                         .references = {"a@x"}});
  reply.body = "+1 schön\n" + std::string(2000, 'a') + "\n";

  const Mail read = parse_mail(format_mail(reply)).value_or(Mail{});

  EXPECT_EQ(read.to.at(0).address, "dev@example.org");
  EXPECT_EQ(read.subject, "Re: [VOTE] Größe");
  EXPECT_EQ(read.in_reply_to, "b@x");
  EXPECT_EQ(read.references, (Strings{"a@x", "b@x"}));
  EXPECT_EQ(read.body, reply.body);
}

TEST(Mail, NoTextBecomesAHeader) {
  const std::string text = format_mail({.to = {{.name = "A\nCc: x@x", .address = "a@x\nCc: x@x"}},
                                        .subject = "s\r\nCc: x@x",
                                        .in_reply_to = "i@x>\nCc: x@x",
                                        .body = "Cc: x@x\n"});

  const Mail read = parse_mail(text).value_or(Mail{});
  EXPECT_TRUE(read.cc.empty()) << text;
  EXPECT_EQ(read.subject, "s Cc: x@x");
}

TEST(Mail, FoldsNames) {
  EXPECT_EQ(folded("RENÉ Ｏtt"), folded("Rene ott"));
}

}  // namespace
}  // namespace assay
