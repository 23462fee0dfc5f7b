#include "performance/report.hpp"

#include <gmock/gmock.h>

#include <random>

using namespace shakedown;

TEST(Statistics, AnIntervalMissesTheTruthAsOftenAsItSays) {
  std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat
  std::normal_distribution<double> noise(std::log(1.03), 0.02);
  int misses = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    std::vector<double> logs(6);
    std::ranges::generate(logs, [&] { return noise(random); });
    const Estimate estimate = estimate_ratio(logs, 0.05);
    misses += estimate.low > 1.03 || estimate.high < 1.03 ? 1 : 0;
  }
  EXPECT_NEAR(misses, 200, 45);
}

TEST(Statistics, AChangeMustBeBothCertainAndLarge) {
  EXPECT_EQ(judge_change({1.03, 1.01, 1.05}, 0.02), Change::worse);
  EXPECT_EQ(judge_change({1.03, 0.99, 1.07}, 0.02), Change::inconclusive);
  EXPECT_EQ(judge_change({1.01, 1.005, 1.015}, 0.02), Change::same);
  EXPECT_EQ(judge_change({0.9, 0.85, 0.95}, 0.02), Change::better);
}

TEST(History, MarksAStepOnceWhetherTheBaseIsFixedOrRolls) {
  const auto changes = [](bool rolls) {
    const std::vector levels{1.0, 1.0, 1.001, 1.1, 1.102, 1.0};
    std::vector<BenchReport> reports;
    for (std::size_t night = 1; night < levels.size(); ++night) {
      const std::size_t base = rolls ? night - 1 : 0;
      const double ratio = levels[night] / levels[base];
      const BenchReport report{"",
                               "",
                               "host",
                               "cc",
                               std::to_string(base),
                               "cc",
                               std::to_string(night),
                               {{"w", Metric::time, "", 1, ratio, {ratio, ratio - 0.01, ratio + 0.01}}}};
      reports.push_back(report_from_json(report_to_json(report)));
    }
    std::vector<bool> marks;
    const std::vector<Series> history = history_of(reports);
    std::ranges::transform(history.at(0).points, std::back_inserter(marks), &Series::Point::is_change);
    return marks;
  };
  EXPECT_THAT(changes(false), testing::ElementsAre(false, false, true, false, true));
  EXPECT_EQ(changes(true), changes(false));
}
