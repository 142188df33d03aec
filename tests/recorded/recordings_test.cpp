// The GPU suite's expectations, held against the recordings; and the judge, against real evidence
// that has been damaged in memory.
#include "evidence/recordings.hpp"

#include <random>

#include "helpers/common.hpp"
#include "judge/judge.hpp"
#include "present/pages.hpp"
#include "present/timeline_svg.hpp"
#include "present/verdict_text.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace ferry::test {
namespace {

// Whether all that is wrong with the starter is a figure, and its truth is an untraced reference.
// Load moves such a truth, so it leaves only `inconclusive`.
bool turns_on_a_figure_alone(const lesson& of) {
  return std::ranges::all_of(of.starter_fails, [&](const std::string& id) {
    const auto declared = std::ranges::find(of.checks, id, &check::id);
    const auto* rule =
        declared == of.checks.end() ? nullptr : std::get_if<agreement_rule>(&declared->rule);
    return rule != nullptr && rule->truth == agreement_rule::source::harness;
  });
}

class recording : public testing::TestWithParam<known_answer> {
 protected:
  void SetUp() override {
    const std::optional<evidence> found = find_recording(own_course(), of, GetParam().answer.text);
    if (!found)
      GTEST_SKIP() << GetParam().answer.path
                   << " has no recording, or a stale one: run `ferry record` on a GPU";
    given = *found;
  }

  measurement& made() { return given.measured.value(); }
  [[nodiscard]] static bool is_correct() { return GetParam().answer.must_fail.empty(); }

  const lesson& of = *GetParam().of;
  evidence given;
};

TEST_P(recording, gets_its_declared_verdict) {
  const verdict reached = judge(of, given);
  SCOPED_TRACE(verdict_text(of, reached, {}));
  EXPECT_THAT(reached.origin(), testing::StartsWith("recorded on NVIDIA"));
  expect_as_declared(GetParam(), reached);
  EXPECT_EQ(to_stored(given), read_file(recording_path(own_course(), of, GetParam().answer)));
}

TEST_P(recording, keeps_a_sound_verdict_on_a_busy_machine) {
  for (const machine_load load : {machine_load{.gpu_share = 0.5}, machine_load{.cpu_share = 0.5}}) {
    made().load = load;
    const outcome result = judge(of, given).result;
    EXPECT_NE(result, is_correct() ? outcome::fail : outcome::pass);
    if (GetParam().answer.label == "starter" && !turns_on_a_figure_alone(of)) {
      EXPECT_EQ(result, outcome::fail);
    }
  }
}

TEST_P(recording, is_never_judged_on_part_of_its_trace) {
  if (judge(of, given).timelines.empty()) {
    EXPECT_EQ(judge(of, given).find("runs")->status, check_status::fail);
    return;
  }
  const std::string whole = made().trace;
  std::mt19937 random(1);
  const std::size_t line = whole.find('\n', random() % (whole.size() / 2)) + 1;
  for (const std::string& damaged :
       {std::string(), whole.substr(0, random() % (whole.size() - 2)),
        whole.substr(0, line) + whole.substr(whole.find('\n', line) + 1)}) {
    made().trace = damaged;
    const verdict reached = judge(of, given);
    EXPECT_NE(reached.untraced, "");
    EXPECT_TRUE(reached.timelines.empty());
    // What needs no trace is still checked, so a learner can go on and a starter still fails.
    if (GetParam().answer.label == "starter" || GetParam().answer.label == "solution") {
      EXPECT_EQ(reached.result, is_correct() ? outcome::pass : outcome::fail)
          << verdict_text(of, reached, {});
    }
  }
}

TEST_P(recording, survives_any_damage_to_its_bytes) {
  std::mt19937 random(2);
  const evidence sound = given;
  for (int round = 0; round < 12; ++round) {
    given = sound;
    std::string& text = round % 2 == 0 ? made().trace : made().plain.results;
    for (int edit = 0; edit < 3 && !text.empty(); ++edit)
      text[random() % text.size()] = "0123456789-\t\n\"e\xFF"[random() % 16];
    try {
      const style look{.width = 24 + random() % 70};
      const verdict reached = judge(of, given);
      const std::string shown = verdict_text(of, reached, look) + timelines_text(reached, look);
      EXPECT_EQ(printable(shown), shown) << "round " << round;
    } catch (const input_error& error) {
      EXPECT_THAT(error.what(), HasSubstr("lesson.yaml: check"));  // a series lost its name
    }
  }
}

INSTANTIATE_TEST_SUITE_P(answers, recording, testing::ValuesIn(every_answer()), name_for);

evidence solution_evidence(const lesson& of) {
  return find_recording(own_course(), of, own_course().solution(of).text).value();
}

TEST(other_hardware, a_check_that_it_cannot_show_does_not_apply) {
  const lesson& streams = own_course().find("streams");
  evidence given = solution_evidence(streams);
  given.gpu.copy_engines = 1;
  EXPECT_EQ(judge(streams, given).find("speed")->status, check_status::not_applicable);
  EXPECT_EQ(judge(streams, given).find("overlap")->status, check_status::pass);
  EXPECT_EQ(judge(streams, given).result, outcome::pass);

  const lesson& pinned = own_course().find("pinned_staging");
  given = solution_evidence(pinned);
  given.gpu.shares_memory = true;
  EXPECT_EQ(judge(pinned, given).find("speed")->status, check_status::not_applicable);
}

TEST(recordings, serve_only_their_own_source) {
  const lesson& of = own_course().find("1");
  const std::string starter = own_course().starter(of).text;
  EXPECT_TRUE(find_recording(own_course(), of, "// mine\n" + replaced(starter, "  ", "\t")));
  EXPECT_FALSE(find_recording(own_course(), of, starter + "int more;"));
}

TEST(recordings, stay_under_8_mb) {
  std::uintmax_t bytes = 0;
  for (const fs::path& file : files_below(own_course().root() / "recordings", {""}))
    bytes += fs::file_size(file);
  EXPECT_GT(bytes, 0U);
  EXPECT_LT(bytes, 8'000'000U);
}

TEST(pages, show_what_was_recorded) {
  for (const auto& [file, text] :
       generated_files(own_course(), own_places().ferry / "tools/present/assets")) {
    EXPECT_TRUE(try_read_file(file) == text) << file << " is out of date: run `ferry record`";
  }
}

TEST(pages, a_picture_that_would_be_a_blur_shows_its_opening_and_says_so) {
  const auto picture = [](const char* name) {
    const lesson& of = own_course().find(name);
    const verdict reached =
        examine_recorded(own_course(), of, own_course().starter(of).text).reached;
    return timeline_file(reached.timelines.at(0), "", own_places().ferry / "tools/present/assets");
  };
  EXPECT_THAT(picture("small_copies"), HasSubstr(": the first "));
  EXPECT_LT(picture("small_copies").size(), 200'000U);
  EXPECT_THAT(picture("streams"), testing::Not(HasSubstr(": the first ")));
}

TEST(pages, link_only_to_files_that_exist) {
  std::vector<fs::path> pages{own_course().root() / "README.md"};
  for (const char* folder : {"docs", "lessons", "solutions"}) {
    std::ranges::copy(files_below(own_course().root() / folder, {".md"}),
                      std::back_inserter(pages));
  }
  for (const fs::path& page : pages) {
    const std::string text = read_file(page);
    for (std::size_t at = 0; (at = text.find("](", at)) != std::string::npos; at += 2) {
      const std::string target = text.substr(at + 2, text.find_first_of(")#", at) - at - 2);
      EXPECT_TRUE(target.starts_with("https://") || fs::exists(page.parent_path() / target))
          << page << " links to " << target;
    }
  }
}

TEST(lessons, are_complete) {
  for (const lesson& of : own_course().lessons()) {
    const std::vector<shipped_answer> answers = own_course().answers(of);
    const auto count = [&](const char* kind) {
      return std::ranges::count_if(
          answers, [&](const shipped_answer& each) { return each.label.starts_with(kind); });
    };
    EXPECT_EQ(of.hints.size(), 3U) << of.name;
    EXPECT_GE(count("right/"), 1) << of.name;
    EXPECT_GE(count("wrong/"), 3) << of.name;
    const std::string explanation =
        read_file(own_course().root() / "solutions" / of.name / "README.md");
    for (std::size_t each = 2; each < answers.size(); ++each) {
      EXPECT_THAT(explanation,
                  HasSubstr("`" + fs::path(answers[each].path).filename().string() + "`"));
    }
  }
}

}  // namespace
}  // namespace ferry::test
