#include "base/text.hpp"
#include "helpers/endless_compiler.hpp"
#include "helpers/pseudo_terminal.hpp"
#include "report/terminal/style.hpp"

namespace ferry::test {
namespace {

std::string solution_of(const course::lesson& lesson) { return own_course().solution(lesson).text; }

// Waits for the keys, which end a screen. Then that screen must hold `text`, and fit 80x24.
testing::AssertionResult shows_whole(pseudo_terminal& tty, const std::string& text) {
  if (testing::AssertionResult shown = tty.shows_screen(text); !shown) return shown;
  if (report::style{}.rows_of(tty.screen()) <= 24) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "this is more than 24 rows:\n" << tty.screen();
}

TEST(watch, takes_a_reader_from_each_question_to_its_recorded_pass_on_a_small_screen) {
  const user someone("my r\xC3\xA9pertoire");
  pseudo_terminal tty(someone.ferry_command({"watch", "--recorded"}), 80, 24);
  for (const course::lesson* each : own_course().in_order()) {
    const course::lesson& lesson = *each;
    ASSERT_TRUE(shows_whole(tty, flat(lesson.question.choices.back())));
    ASSERT_TRUE(tty.shows(flat(lesson.question.text)));
    tty.type(std::to_string(lesson.question.answer + 1));
    ASSERT_TRUE(shows_whole(tty, "You were right"));
    tty.type("\r");
    ASSERT_TRUE(shows_whole(tty, flat(lesson.fault.value().choices.back())));
    EXPECT_THAT(tty.screen(), testing::AllOf(HasSubstr("  host  "), Not(HasSubstr("pitfall"))));
    tty.type(std::to_string(lesson.fault->answer + 1));
    ASSERT_TRUE(shows_whole(tty, flat(lesson.question.because)));
    EXPECT_THAT(tty.screen(), testing::AllOf(HasSubstr("You were right"), HasSubstr("pitfall")));
    tty.type("\r");
    ASSERT_TRUE(shows_whole(tty, lesson.title + ": not yet recorded on"));
    ASSERT_TRUE(tty.shows("then edit work/" + lesson.name + ".cu"));
    tty.forget();
    base::replace_file(someone.answer_path(lesson.name),
                       base::replaced(solution_of(lesson), "\n", "\r\n"));  // by renaming
    ASSERT_TRUE(shows_whole(tty, lesson.title + ": passed"));
    EXPECT_TRUE(tty.shows("Stretch:"));
    EXPECT_TRUE(tty.shows("before"));
    EXPECT_TRUE(tty.shows("solutions/" + lesson.name + "/README.md"));
    tty.type("n");
  }
  tty.type("q");
  EXPECT_EQ(tty.wait(), 0);
  EXPECT_THAT(someone.ferry({"list"}).out, HasSubstr("] 0 of "));
}

TEST(watch, with_no_gpu_says_so_first_and_remembers_the_place) {
  const user someone;
  {
    pseudo_terminal tty(someone.ferry_command({}));
    ASSERT_TRUE(tty.shows("predict"));
    EXPECT_THAT(tty.screen(), testing::StartsWith("No GPU can be used here"));
    tty.type("n");
    ASSERT_TRUE(tty.shows("02 Cold first copy"));
    tty.type("3");
    EXPECT_TRUE(tty.shows("You said 3. It is 1"));
    tty.type("\r");
    ASSERT_TRUE(tty.shows("What is the fault?"));
    tty.type("1");
    EXPECT_TRUE(tty.shows("You said 1. It is 3"));
    tty.type("\r");
    ASSERT_TRUE(tty.shows("s solution"));
    EXPECT_THAT(tty.raw(), Not(testing::ContainsRegex("[Tt]he solution|cudaSetDevice")));
    tty.type("h");
    ASSERT_TRUE(tty.shows("Hint 1/3"));
  }
  // That choice was the first in release 0.1.0.
  EXPECT_THAT(base::read_file(someone.home / "work/ferry-progress.json"),
              HasSubstr("\"prediction\": 1"));
  pseudo_terminal again(someone.ferry_command({}));
  EXPECT_TRUE(again.shows("02 Cold first copy: not yet"));
  EXPECT_TRUE(again.shows("Hint 1/3"));
  EXPECT_TRUE(again.shows("No GPU can be used here"));
  again.type("s");
  EXPECT_TRUE(again.shows("02 Cold first copy: the solution"));
}

TEST(watch, with_no_gpu_the_question_on_the_fault_stays_until_it_is_answered) {
  const user someone;
  {
    pseudo_terminal tty(someone.ferry_command({"watch", "21"}));
    ASSERT_TRUE(tty.shows("predict"));
    tty.type("2");
    ASSERT_TRUE(tty.shows("You said 2"));
  }
  {
    pseudo_terminal tty(someone.ferry_command({}));
    ASSERT_TRUE(tty.shows("name it"));
    tty.type("h1");
    ASSERT_TRUE(tty.shows("Back to your prediction"));
    EXPECT_THAT(tty.raw(), Not(HasSubstr("Hint 1")));
  }
  pseudo_terminal tty(someone.ferry_command({}));
  EXPECT_TRUE(tty.shows("s solution"));
  EXPECT_THAT(tty.raw(), Not(HasSubstr("name it")));
}

TEST(watch, a_long_verdict_keeps_its_heading_and_the_latest_hint_in_sight_and_scrolls) {
  const user someone;
  pseudo_terminal tty(someone.ferry_command({"watch", "7", "--recorded"}), 80, 24);
  ASSERT_TRUE(tty.shows("skip"));
  tty.type("\rhhh");
  ASSERT_TRUE(shows_whole(tty, "Hint 3/3"));
  tty.type("r");
  ASSERT_TRUE(shows_whole(tty, "latency: not yet"));
  EXPECT_THAT(tty.screen(), testing::AllOf(HasSubstr("Hint 3/3"), HasSubstr("space: more")));
  tty.type(std::string(9, ' '));
  EXPECT_TRUE(shows_whole(tty, "Hint 2/3"));

  pseudo_terminal check(someone.ferry_command({"check", "7", "--recorded"}), 80, 24);
  check.wait();
  EXPECT_THAT(std::string(base::last_lines(check.screen(), 1)), HasSubstr("latency: not yet"));
}

TEST(watch, a_list_that_is_too_long_for_the_screen_follows_the_arrow) {
  const user someone;
  pseudo_terminal tty(someone.ferry_command({}), 40, 24);
  ASSERT_TRUE(tty.shows("l list"));
  tty.type("l");
  ASSERT_TRUE(tty.shows("q close"));
  const std::string last = own_course().in_order().back()->heading();
  EXPECT_THAT(flat(tty.screen()), testing::AllOf(HasSubstr("> 01"), Not(HasSubstr(last))));
  tty.type("k");
  ASSERT_TRUE(tty.shows("> " + last));
  EXPECT_THAT(flat(tty.screen()), Not(HasSubstr("01 Unsynchronized")));
}

TEST(watch, has_keys_for_the_list_and_the_pages) {
  const user someone;
  someone.pass("1");
  pseudo_terminal tty(someone.ferry_command({}));
  ASSERT_TRUE(tty.shows("02 Cold first copy"));
  tty.type("l");
  ASSERT_TRUE(tty.shows("01 Unsynchronized timing passed > 02"));
  tty.type("\033[B\033[B\033[B\r");
  ASSERT_TRUE(tty.shows("A camera library"));
  tty.type("p");
  ASSERT_TRUE(tty.shows("space more"));
  tty.type(std::string(20, ' '));
  ASSERT_TRUE(tty.shows("make_darkroom("));
  ASSERT_TRUE(tty.shows("(the end)"));
  tty.type("qs");
  ASSERT_TRUE(tty.shows("04 Pinned staging: the solution"));
  tty.type("qq");
  EXPECT_EQ(tty.wait(), 0);
}

TEST(watch, fits_a_narrow_plain_terminal) {
  user someone;
  someone.settings["NO_COLOR"] = "1";
  someone.settings["LC_ALL"] = "C";
  pseudo_terminal tty(someone.ferry_command({"watch", "6"}), 40);
  ASSERT_TRUE(tty.shows("skip"));
  tty.type("\r");
  ASSERT_TRUE(tty.shows("The answer:"));
  tty.type("\r\r\r");
  ASSERT_TRUE(tty.shows("Next:"));
  EXPECT_THAT(tty.raw(), Not(testing::ContainsRegex("\033\\[[0-9]+m")));
  EXPECT_TRUE(std::ranges::all_of(
      tty.raw(), [](char byte) { return static_cast<unsigned char>(byte) < 0x80; }));
  const std::string screen = tty.screen();
  EXPECT_THAT(screen, HasSubstr("####"));
  for (const std::string_view line : base::lines_of(screen)) EXPECT_LE(line.size(), 40U) << line;
}

class watch_in_a_check : public testing::Test {
 protected:
  void SetUp() override {
    someone.settings["FERRY_NVCC"] = compiler.path();
    someone.settings["FERRY_CACHE"] = compiler.cache();
    base::replace_file(someone.answer_path("1"), "endless");
    tty = std::make_unique<pseudo_terminal>(someone.ferry_command({}));
    ASSERT_TRUE(tty->shows("compiling,"));
    ASSERT_TRUE(eventually([&] { return compiler.is_busy(); }));
  }

  endless_compiler compiler;
  user someone;
  std::unique_ptr<pseudo_terminal> tty;
};

TEST_F(watch_in_a_check, a_save_starts_it_afresh) {
  ASSERT_TRUE(base::run_process(
                  {{"sh", "-c", R"(printf 'second \033[2J' >"$0")", someone.answer_path("1")}})
                  .succeeded());  // in place
  EXPECT_TRUE(tty->shows("refused second ?[2J"));
  EXPECT_FALSE(compiler.is_busy());
  ASSERT_TRUE(tty->shows("Next:"));
  tty->type("r");
  EXPECT_TRUE(tty->shows("refused second"));
}

TEST_F(watch_in_a_check, ctrl_c_restores_the_terminal_and_leaves_no_process) {
  EXPECT_FALSE(tty->takes_lines());
  tty->type("\3");
  const int status = tty->wait();
  EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
  EXPECT_TRUE(tty->takes_lines());
  EXPECT_FALSE(compiler.is_busy());
}

TEST_F(watch_in_a_check, even_a_kill_leaves_no_process) {
  ::kill(tty->process(), SIGKILL);
  tty->wait();
  EXPECT_TRUE(eventually([&] { return !compiler.is_busy(); }));
  EXPECT_EQ(base::read_file(someone.answer_path("1")), "endless");
}

}  // namespace
}  // namespace ferry::test
