// Slides, the day-before check, handouts and completion.
#include "base/text.hpp"
#include "classroom/teaching/authoring.hpp"
#include "classroom/teaching/slide_parts.hpp"
#include "helpers/teacher.hpp"

namespace ferry::test {
namespace {

class teaching : public testing::Test, public teacher {
 protected:
  // A course whose lesson 06 has `from` replaced in its lesson.yaml.
  void alter_course(const std::string& from, const std::string& to) const {
    for (const char* part : {"lessons", "solutions", "recordings"}) {
      fs::create_directories(home / "course");
      fs::copy(own_locations().course / part, home / "course" / part, fs::copy_options::recursive);
    }
    const fs::path file = home / "course/lessons/06_streams/lesson.yaml";
    base::replace_file(file, base::replaced(base::read_file(file), from, to));
  }
};

TEST_F(teaching, slides_stand_alone_and_a_lessons_text_stays_text) {
  NEEDS_PROGRAM("pandoc");
  alter_course("title: Streams", "title: Streams <script>*x*");
  ASSERT_EQ(ferry({"--course", "course", "slides", "deck"}).status, 0);
  for (const course::lesson& lesson : own_course().lessons()) {
    const std::string deck = base::read_file(home / "deck" / (lesson.name + ".html"));
    EXPECT_THAT(deck, testing::AllOf(HasSubstr("data:image/svg+xml"),
                                     HasSubstr("recorded on NVIDIA"), HasSubstr("Discuss")));
    EXPECT_THAT(deck, testing::AllOf(HasSubstr("<div class=\"at-fault\""),
                                     HasSubstr("<div class=\"added\"")))
        << lesson.name;
    for (const char* fetched : {"src=\"http", "href=\"http", "href='http", "url(http", "@import"})
      EXPECT_THAT(deck, Not(HasSubstr(fetched)));
  }
  EXPECT_THAT(
      flat(base::read_file(home / "deck/index.html")),
      testing::AllOf(HasSubstr("Streams &lt;script&gt;*x*"), HasSubstr("Wrong predictions")));
  EXPECT_THAT(ferry({"slides", "course"}).err, HasSubstr("holds other things"));
  EXPECT_THAT(base::read_file(home / "deck/16_copy_races.md"),
              testing::ContainsRegex("values are wrong.*Now all [0-9,]+ values are right"));
  EXPECT_THAT(
      base::read_file(home / "deck/17_capstone.md"),
      testing::ContainsRegex("# Your turn.*<code>ferry explain</code>.*# The lines at fault"));
  EXPECT_THAT(base::read_file(home / "deck/18_launch_bound.md"),
              testing::ContainsRegex("does now.*Tracing makes cudaGraphLaunch"));
  const std::string in_blocks = base::read_file(home / "deck/22_is_it_faster.starter-1.svg");
  EXPECT_THAT(in_blocks, testing::ContainsRegex(">K?1<.*>K?2<")) << "the versions look different";
  EXPECT_THAT(in_blocks, Not(HasSubstr(">K<")));

  base::replace_file(home / "deck/03_my_notes.md", "mine");
  ASSERT_EQ(ferry({"slides", "deck", "--lessons", "6"}).status, 0);
  std::vector<std::string> left;
  for (const fs::path& file : base::files_below(home / "deck", {".md", ".html", ".svg"}))
    left.push_back(file.filename());
  EXPECT_THAT(left, testing::ElementsAre("03_my_notes.md", "06_streams.html", "06_streams.md",
                                         "06_streams.solution-1.svg", "06_streams.starter-1.svg",
                                         "index.html", "index.md"));
}

TEST(slide_code, is_a_diff_of_statements_without_comments_or_error_checks) {
  const std::string starter =
      "#include <a>\nvoid f() {\n  FERRY_CHECK(copy(a,\n     \"//b\"));  // slow\n"
      "  FERRY_CHECK(cudaGetLastError());\n}\n";
  std::string shown;
  for (const classroom::code_line& line :
       classroom::diff_of(starter, "// New.\nvoid f() {\n  g<T>();\n}"))
    shown += line.sign + line.text + "\n";
  EXPECT_EQ(shown, " void f() {\n-  copy(a, \"//b\");\n+  g<T>();\n }\n");
  EXPECT_THAT(classroom::code_slides({{'+', "g<T>();"}}),
              testing::ElementsAre(HasSubstr("+ g&lt;T&gt;();")));
  EXPECT_TRUE(classroom::lines_at_fault(starter, {"slow"}).empty());
}

TEST_F(teaching, review_finds_wrong_names_with_no_gpu_and_no_toolkit) {
  ASSERT_EQ(ferry({"--course", "mine", "new", "rows"}).status, 0);
  EXPECT_THAT(flat(ferry({"--course", "mine", "review", "1"}).out), Not(HasSubstr("in main.cu")));
  const auto misspell = [&](const char* file, const char* from, const char* to) {
    base::replace_file(home / file, base::replaced(base::read_file(home / file), from, to));
  };
  misspell("mine/lessons/01_rows/lesson.yaml", "step: upload", "step: uplaod");
  misspell("mine/lessons/01_rows/main.cu", "reference(\"floor\"", "reference(\"best\"");
  misspell("mine/solutions/01_rows/teaching.md", "`cudaMemcpy`", "`cudaFree`");
  EXPECT_THAT(
      flat(ferry({"--course", "mine", "review", "1"}).out),
      testing::AllOf(
          HasSubstr(
              R"(no step "uplaod" in main.cu, which the check "speed" names. Did you mean "upload"?)"),
          HasSubstr(R"(no series "floor_ms" in main.cu, which the check "speed")"),
          HasSubstr(R"(no series "floor_ms" in main.cu, which a printed table)"),
          HasSubstr("lists `cudaFree` as at fault")));
}

TEST(review, knows_every_name_of_the_courses_own_lessons_and_no_misspelling_of_a_step) {
  for (course::lesson lesson : own_course().lessons()) {
    EXPECT_THAT(classroom::unknown_names(lesson), testing::IsEmpty()) << lesson.name;
    lesson.checks.front().step += "q";
    EXPECT_THAT(classroom::unknown_names(lesson), testing::SizeIs(1)) << lesson.name;
  }
}

TEST_F(teaching, preflight_says_which_effects_do_not_show) {
  EXPECT_EQ(ferry({"preflight", "--recorded"}).status, 0);
  alter_course("at_least: 0.6", "at_least: 0.99");
  const command_result reply =
      ferry({"--course", "course", "preflight", "--recorded", "--lessons", "3,6"});
  EXPECT_EQ(reply.status, 1);
  EXPECT_THAT(flat(reply.out),
              testing::ContainsRegex(
                  "03 Allocation cost: shows.*06 Streams: does not show.*fails speed.*1 of 2"));
  EXPECT_EQ(ferry({"preflight"}).status, 3);
}

TEST_F(teaching, a_range_of_lessons_is_in_the_courses_order_and_a_list_in_its_own) {
  const auto agenda = [&](const char* lessons) {
    return flat(ferry({"preflight", "--recorded", "--lessons", lessons}).out);
  };
  EXPECT_THAT(agenda("4-7,17-18"), testing::ContainsRegex("07 B.*04 P.*06 S.*18 L.*17 C"));
  EXPECT_THAT(agenda("6,3,4"), testing::ContainsRegex("06 S.*03 A.*04 P"));
  EXPECT_THAT(agenda("6,allocation-cost"), testing::ContainsRegex("06 S.*03 A"));
}

TEST_F(teaching, a_list_of_lessons_may_be_typed_loosely_or_else_its_form_is_shown) {
  const auto preflight = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"preflight", "--recorded", "--lessons"});
    return ferry(words);
  };
  using words = std::vector<std::string>;
  const std::string agenda = preflight({"1,6-7"}).out;
  ASSERT_THAT(flat(agenda), testing::ContainsRegex("01 U.*07 B.*06 S"));
  for (const words& typed : {words{"1,6-7,"}, {"1, 6 - 7"}, {"1,6–7"}, {"1", "--lessons", "6-7"}})
    EXPECT_EQ(preflight(typed).out, agenda) << typed[0];
  for (const words& typed : {words{"1,", "3"}, {"1", "3"}, {"1 3"}, {"1;3"}, {"all"}, {","}}) {
    const user::command_result refused = preflight(typed);
    EXPECT_EQ(refused.status, 2) << typed[0];
    EXPECT_THAT(refused.err, HasSubstr("1,3-5")) << typed[0];
  }
}

TEST_F(teaching, a_handout_has_the_chosen_lessons_and_nothing_of_the_instructors) {
  ASSERT_EQ(ferry({"handout", "for students", "--lessons", "3,6"}).status, 0);
  const fs::path handout = home / "for students";
  EXPECT_EQ(course::course(handout).lessons().size(), 2U);
  EXPECT_TRUE(fs::exists(handout / "lessons/06_streams/at_work.py")) << "its page links to it";
  std::vector<std::string> secrets;
  for (const fs::path& file : base::files_below(own_locations().course / "solutions", {""}))
    secrets.push_back(base::read_file(file));
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(handout)) {
    const std::string path = entry.path().lexically_relative(handout);
    EXPECT_THAT(path,
                Not(testing::ContainsRegex("solution|wrong|right-|teaching\\.md|\\.git/|^tests")));
    if (!entry.is_regular_file()) continue;
    const std::string text = base::read_file(entry.path());
    EXPECT_EQ(std::ranges::count(secrets, text), 0) << path;
    if (path.ends_with(".md")) {
      EXPECT_THAT(text, Not(testing::ContainsRegex("\\]\\([^)]*(solutions/|04_|grading)"))) << path;
    }
  }
  EXPECT_THAT(ferry({"--course", handout, "watch", "6"}).out, HasSubstr("recorded on"));
  EXPECT_THAT(ferry({"handout", "for students"}).err, HasSubstr("is there already"));
}

TEST_F(teaching, a_handout_of_an_assignment_can_leave_the_hints_out) {
  base::replace_file(home / "hw.yaml", "title: Homework 2\nlessons: [{lesson: 6, points: 30}]\n");
  ASSERT_EQ(ferry({"handout", "hw", "--assignment", "hw.yaml", "--no-hints"}).status, 0);
  EXPECT_THAT(base::read_file(home / "hw/README.md"), HasSubstr("Homework 2 is worth 30 points"));
  for (const fs::path& file : base::files_below(home / "hw", {".yaml", ".md", ".ipynb"})) {
    const std::string text = flat(base::read_file(file));
    for (const std::string& hint : own_course().find("6").hints)
      EXPECT_THAT(text, Not(HasSubstr(flat(hint).substr(0, 40)))) << file;
    if (file.parent_path().filename() != "docs") {
      EXPECT_THAT(text, Not(testing::ContainsRegex("ferry hint|course.hint"))) << file;
    }
  }
  EXPECT_THAT(ferry({"--course", "hw", "hint", "6"}).out, HasSubstr("has no hints"));
  const std::vector<std::string> check{"check", "6", "--starter", "--recorded", "--json"};
  std::vector<std::string> in_handout = check;
  in_handout.insert(in_handout.end(), {"--course", "hw"});
  EXPECT_EQ(ferry(in_handout).out, ferry(check).out) << "the checks are the same";
}

TEST_F(teaching, a_handout_for_git_tracks_the_answers_and_a_clone_is_graded) {
  NEEDS_PROGRAM("git");
  const std::string address = R"(https://example.org/"hw2".git)";
  ASSERT_EQ(ferry({"handout", "hw", "--lessons", "6", "--git", "--address", address}).status, 0);
  EXPECT_THAT(
      parse_json(base::read_file(home / "hw/notebook/ferry.ipynb"))["cells"][1]["source"]
          .get<std::vector<std::string>>(),
      testing::Contains(testing::StartsWith(R"(COURSE = "https://example.org/\"hw2\".git")")));
  const std::string git = "git -C ../hw -c user.name=A -c user.email=a@example.org ";
  shell(git + "init -q; " + git + "add -A; " + git + "commit -qm handout");
  base::replace_file(home / "hw/work/06_streams.cu", shipped("6", "solution"));
  for (const char* command : {"hint", "report", "pack"})
    EXPECT_EQ(ferry({"--course", "hw", "--work", "hw/work", command}).status, 0);
  shell(git + "commit -qam answers; test -z \"$(" + git +
        "status --short)\"; git clone -q ../hw a");
  ASSERT_EQ(rehearses().status, 0);
  EXPECT_EQ(scores(), "a=3");
}

TEST_F(teaching, ferrys_lessons_and_the_teachers_own_make_one_assignment) {
  ASSERT_EQ(ferry({"--course", "mine", "new", "row_by_row"}).status, 0);
  EXPECT_THAT(ferry({"--course", "mine", "import", "6", "1"}).err, HasSubstr("has the number of"));
  EXPECT_FALSE(fs::exists(home / "mine/lessons/06_streams"));
  base::replace_file(home / "mine/lessons/harness/harness.hpp", "the teacher's own");
  EXPECT_THAT(ferry({"--course", "mine", "import", "3,6"}).out, HasSubstr("earlier_harness_1"));
  EXPECT_EQ(base::read_file(home / "mine/earlier_harness_1/harness.hpp"), "the teacher's own");

  receives("a/06_streams.cu", shipped("6", "solution"));
  ASSERT_EQ(rehearses({"--course", "mine", "--lessons", "1,6"}).status, 0);
  EXPECT_EQ(student("a").at("results").at(0).at("lesson"), "01_row_by_row");
  EXPECT_EQ(scores(), "a=3");
  const std::vector<std::string> handout{"--course", "mine", "handout", "hw", "--lessons", "1,6"};
  for (const char* name : {"lesson.hpp", "README.md", "lesson.yaml", "main.cu", "exercise.cu"}) {
    EXPECT_THAT(ferry(handout).err,
                testing::ContainsRegex(std::string(name) + ":[0-9]+: this still says TODO"));
    EXPECT_FALSE(fs::exists(home / "hw"));
    const fs::path file = home / "mine/lessons/01_row_by_row" / name;
    const bool is_starter = file.stem() == "exercise";
    base::replace_file(
        file, base::replaced(base::read_file(file), "TODO", is_starter ? "TODO for you" : "Done"));
  }
  ASSERT_EQ(ferry(handout).status, 0);
  EXPECT_EQ(course::course(home / "hw").lessons().size(), 2U);

  EXPECT_EQ(ferry({"--course", "mine", "import", "6"}).status, 0);
  base::replace_file(home / "mine/lessons/06_streams/README.md", "edited");
  EXPECT_THAT(ferry({"--course", "mine", "import", "6"}).err, HasSubstr("is left as it is"));
  EXPECT_THAT(ferry({"import", "6"}).err, HasSubstr("name the course"));
}

TEST_F(teaching, bash_completes_commands_options_and_lessons) {
  const auto offered = [&](const std::string& line) {
    base::command bash = ferry_command({});
    bash.words.insert(
        bash.words.begin(),
        {"bash", "-c",
         ". \"$0\"; COMP_WORDS=(\"$1\" " + line +
             R"(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _ferry; echo "${COMPREPLY[*]}")",
         own_locations().ferry / "cmake/completion/ferry"});
    return flat(base::run_process(bash).output);
  };
  EXPECT_EQ(offered("gr"), "grade");
  EXPECT_EQ(offered("--work check che"), "check");
  EXPECT_EQ(offered("check --so"), "--solution --source");
  EXPECT_EQ(offered("hint 06"), "06_streams");
  EXPECT_EQ(offered("handout x --lessons = 1,06"), "1,06_streams");
  EXPECT_EQ(offered("check --source ''"), "") << "bash then offers files";
}

}  // namespace
}  // namespace ferry::test
