// What the course's own lessons promise a learner, held against their pages and recordings.
#include <set>

#include "base/text.hpp"
#include "course/source_key.hpp"
#include "helpers/common.hpp"
#include "helpers/json.hpp"
#include "judge/recordings.hpp"
#include "report/html/timeline_svg.hpp"
#include "report/terminal/verdict_text.hpp"

namespace ferry::test {
namespace {

judge::verdict recorded(const std::string& name, bool solution = false) {
  const course::lesson& lesson = own_course().find(name);
  const course::shipped_answer answer =
      solution ? own_course().solution(lesson) : own_course().starter(lesson);
  return judge::evaluate_recorded(own_course(), lesson, answer.text).verdict;
}

TEST(order, has_07_before_04_and_16_after_06_and_the_capstone_last) {
  std::vector<int> numbers;
  for (const course::lesson* each : own_course().in_order()) numbers.push_back(each->number);
  EXPECT_THAT(std::vector(numbers.begin(), numbers.begin() + 8),
              testing::ElementsAre(1, 2, 3, 7, 4, 5, 6, 16));
  EXPECT_EQ(numbers.back(), 17);
  for (const char* file : {"lessons/README.md", "notebook/ferry.ipynb"}) {
    const std::string text = base::read_file(own_course().root() / file);
    std::vector<std::size_t> places;
    for (const course::lesson* each : own_course().in_order())
      places.push_back(text.find(each->heading()));
    EXPECT_TRUE(std::ranges::is_sorted(places)) << file;
    EXPECT_NE(places.back(), std::string::npos) << file;
  }
}

// Hints do not count, since a learner need not ask for them.
TEST(order, teaches_each_call_of_a_solution_in_that_lesson_or_one_that_it_needs) {
  std::map<int, std::string> taught;
  for (const course::lesson* lesson : own_course().in_order()) {
    std::string& known = taught[lesson->number];
    for (const char* file : {"README.md", "exercise.cu", "lesson.hpp"})
      known += base::read_file(lesson->folder / file);
    for (const int needed : lesson->needs_first) known += taught.at(needed);
    for (const std::string& token : course::source_tokens(own_course().solution(*lesson).text)) {
      if (!token.starts_with("cuda")) continue;
      EXPECT_NE(known.find(token), std::string::npos) << lesson->name << " requires " << token;
    }
  }
  EXPECT_THAT(taught[1], HasSubstr("cudaEventElapsedTime("));
  EXPECT_THAT(taught[6], HasSubstr(", 0, stream>>>"));
  EXPECT_THAT(taught[16], HasSubstr("cudaStreamWaitEvent("));
}

TEST(questions, cannot_be_answered_by_the_place_of_a_choice) {
  std::map<std::string, std::size_t> counts;
  const auto count = [&](const std::string& kind, const course::prediction& question) {
    ++counts[kind + (question.answer == 0                             ? ": first"
                     : question.answer + 1 == question.choices.size() ? ": last"
                                                                      : ": between")];
  };
  for (const course::lesson& lesson : own_course().lessons()) {
    count("prediction", lesson.question);
    ASSERT_TRUE(lesson.fault) << lesson.name;
    count("fault", *lesson.fault);
  }
  EXPECT_EQ(counts.size(), 6U);
  for (const auto& [place, times] : counts) {
    EXPECT_GE(times * 5, own_course().lessons().size()) << place;
    EXPECT_LE(times * 2, own_course().lessons().size()) << place;
  }
}

TEST(questions, store_each_choice_under_the_number_that_the_release_gave_it) {
  const nlohmann::json released =
      parse_json(base::read_file(own_course().root() / "tests/release/predictions.json"));
  ASSERT_EQ(released.size(), 17U);
  for (const auto& [name, choices] : released.items()) {
    const course::prediction& question = own_course().find(name).question;
    ASSERT_EQ(question.choices.size(), choices.size()) << name;
    for (std::size_t index = 0; index < choices.size(); ++index)
      EXPECT_EQ(choices.at(question.stored_as[index] - 1), question.choices[index]) << name;
  }
}

TEST(printed_tables, say_when_they_show_only_some_of_the_calls) {
  for (const char* name : {"1", "8", "9", "10"})
    EXPECT_THAT(recorded(name).printed, HasSubstr("the first 4 of 12 calls")) << name;
  for (const char* name : {"2", "3", "14"})
    EXPECT_THAT(recorded(name).printed, Not(HasSubstr("the first"))) << name;
}

TEST(before_and_after, says_that_wrong_data_became_right) {
  EXPECT_THAT(flat(report::before_and_after(recorded("16"), recorded("16", true), {})),
              testing::ContainsRegex("before [0-9,]+ of [0-9,]+ values are wrong after all "
                                     "[0-9,]+ values are right before .* floor"));
}

TEST(stretch_goal, gives_the_distance_from_the_ideal_and_the_best_so_far) {
  for (const course::lesson& lesson : own_course().lessons())
    EXPECT_NE(report::stretch_goal(recorded(lesson.name, true), {}), "") << lesson.name;
  const judge::verdict streams = recorded("6", true);
  EXPECT_THAT(report::stretch_goal(streams, 1.01),
              testing::ContainsRegex("takes 1\\.[0-9]+x the floor\\. Your best so far is 1\\.01x"));
  EXPECT_THAT(report::stretch_goal(streams, streams.distance().value().value),
              HasSubstr("That is your best"));
  EXPECT_THAT(report::stretch_goal(recorded("1", true), {}), HasSubstr("of the error allowed"));
  EXPECT_GT(recorded("5", true).distance().value().value, 0.5) << "a full upload is no floor";
  EXPECT_EQ(report::stretch_goal(recorded("6"), 1.01), "");
}

TEST(timelines, a_busy_host_does_not_hide_what_the_gpu_did) {
  const trace::timeline whole = recorded("20", true).timelines.at(0);
  ASSERT_GT(whole.lanes.front().bars.size(), 200U);
  EXPECT_EQ(trace::at_a_glance(whole).length_ns, whole.length_ns);
}

TEST(timelines, mark_each_place_that_is_too_short_to_fill_a_column) {
  EXPECT_GT(std::ranges::count(report::timelines_text(recorded("18"), {}), '^'), 30);
}

TEST(timelines, name_a_kernel_without_its_parameters) {
  const trace::timeline whole = recorded("22").timelines.at(0);
  EXPECT_EQ(whole.lanes.back().bars.at(0).label, "kernel kernel<(version)0>");
}

TEST(capstone, has_a_host_row_that_names_its_calls) {
  const judge::verdict starter = recorded("17");
  const std::string drawn = flat(report::timelines_text(starter, {}));
  EXPECT_THAT(drawn, testing::ContainsRegex("host .*Memcpy.* upload"));
  EXPECT_THAT(drawn, testing::ContainsRegex("ms of [0-9.]+ ms .* the host spent .* cudaMemcpy x"));
  EXPECT_THAT(report::timeline_file(starter.timelines.at(0), "",
                                    own_locations().ferry / "tools/report/assets"),
              testing::AllOf(HasSubstr(">Memcpy x60<"), HasSubstr(">Malloc<"),
                             HasSubstr(">HostRegister<")));
}

TEST(capstone, has_a_page_that_leaves_the_design_open_and_a_saved_run_of_its_starter) {
  const course::lesson& lesson = own_course().find("17");
  const std::string page = base::read_file(lesson.folder / "README.md");
  EXPECT_THAT(page,
              Not(testing::ContainsRegex("cudaStream|cudaEvent|cudaHostRegister|one stream")));
  const fs::path run = judge::saved_run_path(own_course(), lesson);
  EXPECT_THAT(page, HasSubstr("--load " + run.lexically_relative(own_course().root()).string()));

  const nlohmann::json explained =
      parse_json(user().ferry({"explain", "--load", run, "--json"}).out);
  const std::string starter = own_course().starter(lesson).text;
  std::set<std::string> found;
  for (const nlohmann::json& finding : explained.at("findings")) {
    if (finding.at("sites").empty()) continue;
    found.insert(finding.at("id").get<std::string>());
    const std::size_t line = finding.at("sites").at(0).at("line");
    EXPECT_THAT(std::string(base::lines_of(starter).at(line - 1)), HasSubstr("(cuda"))
        << "the starter's lines have moved since its run was saved";
  }
  EXPECT_THAT(found, testing::IsSupersetOf({"pageable-copy", "round-trip", "small-copies"}));
}

}  // namespace
}  // namespace ferry::test
