#include "targets/frames.hpp"

#include <boost/crc.hpp>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <format>

using namespace shakedown;

namespace {

std::string frame(char kind, char number, const std::string& bytes, std::uint16_t run = 7) {
  const std::string body = number + bytes;
  boost::crc_optimal<16, 0x1021> crc(run ^ static_cast<std::uint8_t>(kind));
  crc.process_bytes(body.data(), body.size());
  std::string text{'@', kind};
  for (const char byte : body)
    text += std::format("{:02x}", static_cast<std::uint8_t>(byte));
  return text + std::format("{:04x};\n", crc.checksum());
}

std::string start() { return frame('B', 0, "") + frame('O', 1, "case 1: ok\n"); }
std::string whole() { return start() + frame('O', 2, "case 2: ok\n") + frame('X', 3, "\x03"); }

} // namespace

TEST(Frames, BannersAndEarlierRunsAreIgnored) {
  const Reply reply = read_frames("boot @ 115200\n" + frame('X', 0, "\x01", 8) + whole(), 7);
  EXPECT_EQ(reply.kind, Reply::Kind::whole);
  EXPECT_EQ(reply.finished.out, "case 1: ok\ncase 2: ok\n");
  EXPECT_EQ(reply.finished.code, 3);
}

TEST(Frames, ARunThatStopsOrStartsAgainIsCutOff) {
  EXPECT_EQ(read_frames(start(), 7).kind, Reply::Kind::cut_off);
  EXPECT_EQ(read_frames(start() + whole(), 7).kind, Reply::Kind::cut_off);
  EXPECT_EQ(read_frames(whole(), 9).kind, Reply::Kind::absent);
  EXPECT_EQ(read_frames(start() + frame('S', 9, ""), 7).finished.err, "the stack overflowed");
}

RC_GTEST_PROP(Frames, NoiseNeverChangesAResult, (char noise, bool loses)) {
  std::string line = whole();
  const auto at = *rc::gen::inRange<std::size_t>(0, line.size());
  loses ? line.erase(at, 1) : line.replace(at, 1, 1, noise);
  const Reply reply = read_frames(line, 7);
  RC_ASSERT(reply.kind != Reply::Kind::whole ||
            (reply.finished.out == "case 1: ok\ncase 2: ok\n" && reply.finished.code == 3));
}
