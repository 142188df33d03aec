// An assignment that sets a drill: the handout, and whose drill each file answers.
#include "base/digest.hpp"
#include "base/text.hpp"
#include "classroom/submissions/assignment.hpp"
#include "course/drills/issued_drills.hpp"
#include "helpers/class_test.hpp"
#include "helpers/drills.hpp"

namespace ferry::test {
namespace {

class class_drill : public class_test {
 protected:
  class_drill() { sets("secret: a long secret"); }

  void sets(const std::string& setting) {
    base::replace_file(home / "hw.yaml", "title: Homework\ndrill: {" + setting + "}\n");
    assignment_.reset();
  }

  void enrols(int students) const {
    std::string roster = "id,name,email\n";
    for (int number = 0; number < students; ++number)
      roster += fmt::format("s{0},Student {0},login{0}@example.org\n", number);
    lists(roster);
  }

  course::drill_plan plan_of(int number) {
    if (!assignment_)
      assignment_ =
          classroom::load_assignment(own_course(), own_locations().ferry, home / "hw.yaml");
    return assignment_->drill.value().plan_for(fmt::format("s{}", number));
  }

  void hands_in(int student, const course::drill_plan& plan, const std::string& name = "") const {
    receives(fmt::format("s{}/{}.cu", student, name.empty() ? plan.name : name), plan.source({}));
  }

 private:
  std::optional<classroom::assignment> assignment_;
};

// If the digest changes, classes that have their drills can no longer be graded.
TEST_F(class_drill, each_student_has_their_own_and_all_have_the_same_symptoms) {
  base::digest all;
  std::set<std::string> names;
  std::set<std::multiset<std::string>> symptoms;
  for (int number = 0; number < 20; ++number) {
    const course::drill_plan plan = plan_of(number);
    all.add(plan.name);
    names.insert(plan.name);
    std::multiset<std::string> own;
    for (const course::fault_kind& each : plan.faults) own.insert(each.symptom + " " + each.mend);
    symptoms.insert(own);
  }
  EXPECT_EQ(all.hex(), "5109acbfb33071911ed6de571a3d2c77");
  EXPECT_EQ(names.size(), 20U);
  EXPECT_THAT(symptoms, testing::ElementsAre(testing::SizeIs(3)));
  sets("secret: another, faults: 2, lessons: [3, 16]");
  EXPECT_FALSE(names.contains(plan_of(0).name));
  EXPECT_THAT(fault_ids(plan_of(0)), testing::ElementsAre("allocation", "race"));
}

// The lines that the mend removes, plus those that it adds.
double mend_size(const course::drill_plan& plan) {
  const std::string starter = plan.starter();
  const std::string mended = plan.source({});
  std::map<std::string_view, int> balance;
  for (const std::string_view line : base::lines_of(starter)) ++balance[line];
  for (const std::string_view line : base::lines_of(mended)) --balance[line];
  double size = 0;
  for (const auto& [line, count] : balance) size += std::abs(count);
  return size;
}

// The standard deviation of the mends' sizes, over their mean.
double spread_of(const std::vector<course::drill_plan>& plans) {
  double sum = 0;
  double squares = 0;
  for (const course::drill_plan& plan : plans) {
    const double size = mend_size(plan);
    sum += size;
    squares += size * size;
  }
  return std::sqrt(static_cast<double>(plans.size()) * squares / (sum * sum) - 1);
}

TEST_F(class_drill, the_mends_of_a_class_are_more_alike_than_those_of_any_drills) {
  const double of_any = spread_of(first_drills(200, 3));
  fmt::print("any drills with three faults: {:.0f}%\n", 100 * of_any);
  for (int secret = 0; secret < 10; ++secret) {
    sets(fmt::format("secret: {}", secret));
    std::vector<course::drill_plan> plans;
    plans.reserve(20);
    for (int number = 0; number < 20; ++number) plans.push_back(plan_of(number));
    fmt::print("class {}: {:.0f}%\n", secret, 100 * spread_of(plans));
    EXPECT_LT(spread_of(plans), of_any / 2);
  }
}

TEST_F(class_drill, two_swapped_files_in_a_class_of_twenty_are_caught_whatever_they_are_called) {
  enrols(20);
  for (int number = 3; number < 20; ++number) hands_in(number, plan_of(number));
  hands_in(0, plan_of(1));
  hands_in(1, plan_of(0), plan_of(1).name);
  hands_in(2, plan_of(2), "My Drill (1)");
  hands_in(3, own_generator().plan("for practice"));
  regrades();
  EXPECT_THAT(
      grades.at("notices").get<std::vector<std::string>>(),
      testing::IsSupersetOf({testing::ContainsRegex("s0.* answers the drill of Student 1"),
                             testing::ContainsRegex("s1.* answers the drill of Student 0")}));
  for (int number = 0; number < 20; ++number) {
    const nlohmann::json result = student(fmt::format("s{}", number)).at("results").at(0);
    EXPECT_EQ(result.at("drill"), plan_of(number).name);
    EXPECT_EQ(result.at("reason").get<std::string>().find("another student") != std::string::npos,
              number < 2)
        << result;
    EXPECT_EQ(result.contains("kept"), number >= 2) << result;
  }
  EXPECT_THAT(output(student("s0").at("feedback").get<std::string>()), Not(HasSubstr("Student 1")));
  corrects("- {student: s0, lesson: drill, file: none}\n");
  regrades();
  EXPECT_EQ(student("s0").at("score"), 0);
  EXPECT_EQ(grades.at("questions").size(), 1U);
}

TEST_F(class_drill, a_wrong_secret_gives_one_question_and_no_zeros) {
  enrols(2);
  for (int number = 0; number < 2; ++number) hands_in(number, plan_of(number));
  sets("secret: mistyped");
  EXPECT_THAT(regrades(), HasSubstr("No file answers any drill of this class"));
  EXPECT_EQ(grades.at("questions").size(), 1U);
  EXPECT_EQ(scores(), "s0=null s1=null");
}

TEST_F(class_drill, another_roster_is_joined_to_the_handouts) {
  enrols(2);
  fs::rename(home / "roster.csv", home / "first.csv");
  lists("id,name,email\ns1,Student 0,login0@example.org\ns0,Student 1,login1@example.org\n");
  hands_in(1, plan_of(0));
  hands_in(0, plan_of(1));
  sets("secret: a long secret, roster: first.csv");
  regrades();
  EXPECT_THAT(grades.at("notices").dump(), Not(HasSubstr("answers the drill")));
  EXPECT_THAT(
      flat(ferry({"handout", "hw", "--assignment", "hw.yaml", "--roster", "roster.csv"}).err),
      HasSubstr("leave --roster out"));
  EXPECT_EQ(student("s1").at("results").at(0).at("drill"), plan_of(0).name);
}

TEST_F(class_drill, a_starter_gives_way_to_work_and_never_hides_it) {
  enrols(7);
  for (int number = 0; number < 7; ++number)
    receives(fmt::format("s{}/{}.cu", number, plan_of(number).name), plan_of(number).starter());
  hands_in(1, plan_of(1), "final");
  receives("s2/final.cpp", plan_of(2).source({}));
  receives("s3/" + plan_of(3).name + ".pdf", "%PDF");
  receives("s4/final.cu", base::replaced(plan_of(4).source({}), plan_of(4).numbers[0], "0x1"));
  hands_in(5, plan_of(0), "final");
  receives("s6/" + plan_of(6).name + ".cu",
           base::replaced(plan_of(6).source({}), plan_of(6).numbers[0], "1"));
  hands_in(6, plan_of(6), "old/" + plan_of(6).name);
  regrades();
  EXPECT_EQ(scores(), "s0=0 s1=null s2=null s3=null s4=null s5=null s6=null");
  EXPECT_EQ(student("s1").at("results").at(0).at("file"), "s1/final.cu");
  for (const char* id : {"s2", "s3", "s4", "s5", "s6"}) EXPECT_THAT(first_replies(), HasSubstr(id));
  EXPECT_THAT(grades.at("notices").dump(), HasSubstr("answers the drill of Student 0"));
}

TEST_F(class_drill, work_on_another_branch_or_inside_the_handout_is_found) {
  NEEDS_PROGRAM("git");
  enrols(2);
  const std::string git = "git -C s0 -c user.name=A -c user.email=a@example.org ";
  receives("s0/" + plan_of(0).name + ".cu", plan_of(0).starter());
  shell(git + "init -qb main; " + git + "add -A; " + git + "commit -qm a; " + git + "switch -qc b");
  hands_in(0, plan_of(0));
  shell(git + "commit -qam b; " + git + "switch -q main");
  ASSERT_EQ(ferry({"handout", "in/s1", "--assignment", "hw.yaml", "--roster", "roster.csv"}).status,
            0);
  const std::string edited = "s1/drills/issued/" + plan_of(1).name + "/mine.cu";
  receives(edited, plan_of(1).source({}));
  EXPECT_THAT(regrades(), HasSubstr("the branch b has one"));
  EXPECT_EQ(student("s1").at("results").at(0).at("file"), edited);
}

TEST_F(class_drill, members_who_each_hand_in_the_groups_file_are_not_accused) {
  receives("submission_metadata.yml",
           "submission_1:\n  :submitters:\n  - {':name': A, ':sid': s0}\n  - {':name': B, ':sid': "
           "s1}\n");
  receives("submission_1/x.cu", plan_of(1).source({}));
  for (const bool is_gradescope : {true, false}) {
    if (!is_gradescope) {
      fs::remove_all(home / "in");
      lists("id,name,group\ns0,A,Team\ns1,B,Team\n");
      for (const int number : {0, 1}) hands_in(number, plan_of(1));
    }
    EXPECT_THAT(regrades(), Not(HasSubstr("answers the drill")));
    EXPECT_EQ(student("s0").at("results").at(0).at("drill"), plan_of(1).name);
  }
}

TEST_F(class_drill, a_student_whom_the_two_rosters_do_not_join_can_be_given_their_drill) {
  enrols(1);
  fs::rename(home / "roster.csv", home / "first.csv");
  lists("id,name\ns7,New Name\n");
  hands_in(7, plan_of(0), "x");
  sets("secret: a long secret, roster: first.csv");
  EXPECT_THAT(regrades(), HasSubstr("Student 0 (s0), who is in the handout's roster"));
  corrects(first_replies());
  regrades();
  EXPECT_EQ(student("s7").at("results").at(0).at("drill"), plan_of(0).name);
}

TEST_F(class_drill, a_groups_chosen_file_is_graded_against_the_drill_that_it_answers) {
  lists("id,name,group\ns0,Student 0,Team\ns1,Student 1,Team\n");
  for (const int number : {0, 1})
    receives("Team/" + plan_of(number).name + ".cu", plan_of(number).source({}));
  EXPECT_THAT(regrades(), HasSubstr("several files"));
  for (const int number : {0, 1}) {
    corrects(
        fmt::format("- {{student: Team, lesson: {0}, file: Team/{0}.cu}}\n", plan_of(number).name));
    regrades();
    for (const char* id : {"s0", "s1"})
      EXPECT_EQ(student(id).at("results").at(0).at("drill"), plan_of(number).name);
  }
}

TEST_F(class_drill, the_handout_gives_each_their_own_and_no_mended_form) {
  enrols(3);
  EXPECT_THAT(flat(ferry({"handout", "hw", "--assignment", "hw.yaml"}).err), HasSubstr("--roster"));
  ASSERT_EQ(
      ferry({"handout", "hw", "--assignment", "hw.yaml", "--roster", "roster.csv", "--no-hints"})
          .status,
      0);
  EXPECT_FALSE(fs::exists(home / "hw/drills/v1"));
  for (const fs::path& file : base::files_below(home / "hw/drills", {""})) {
    EXPECT_THAT(base::read_file(file),
                Not(testing::ContainsRegex("a long secret|Student 1|login1|planted|hints")))
        << file;
    EXPECT_THAT(file.string(), Not(HasSubstr("solution")));
  }
  const course::issued_drills issued(home / "hw");
  for (const char* typed : {"s1", " S1 ", "login1", "Login1@example.org"})
    EXPECT_EQ(own_course().starter(issued.of_student(typed)).text, plan_of(1).starter());
  EXPECT_ANY_THROW(static_cast<void>(issued.of_student("s3")));
  EXPECT_ANY_THROW(static_cast<void>(issued.of_student("")));
}

TEST_F(class_drill, a_name_gives_the_same_drill_however_it_is_typed) {
  lists("name\n\"Roy, \u00C9mile\"\nWei Li\nLi Wei\n");
  ASSERT_EQ(ferry({"handout", "hw", "--assignment", "hw.yaml", "--roster", "roster.csv"}).status,
            0);
  const course::issued_drills issued(home / "hw");
  const course::lesson& drill = issued.of_student("Roy, \u00C9mile");
  for (const char* typed : {"\u00E9mile roy", " E\u0301MILE  ROY", "Roy,\u00A0\u00C9mile"})
    EXPECT_EQ(issued.of_student(typed).name, drill.name) << typed;
  EXPECT_NE(issued.of_student("Wei Li").name, issued.of_student("Li Wei").name);

  lists("name\n\u00C9mile Roy\n");
  receives("\u00C9mile Roy/answer.cu", own_course().starter(drill).text + "int edited;\n");
  regrades();
  EXPECT_EQ(grades.at("students").at(0).at("results").at(0).at("drill"), drill.name);
}

TEST_F(class_drill, the_teacher_is_told_why_one_file_may_answer_no_drill) {
  enrols(2);
  hands_in(0, plan_of(0));
  hands_in(1, plan_of(77));
  EXPECT_THAT(regrades(), testing::ContainsRegex("Student 1.* answers no drill.* joined late"));
  EXPECT_EQ(student("s1").at("score"), nullptr);
}

TEST_F(class_drill, a_mistake_in_the_setting_is_named) {
  receives("s0/drill.cu", "");
  for (const auto& [setting, cause] : {std::pair{"faults: 2", "secret"},
                                       {"secret: a, faults: 5", "faults"},
                                       {"secret: a, fault: 2", "fault"},
                                       {"secret: $(date)", "a command"},
                                       {"secret: a, roster: none.csv", "none.csv"},
                                       {"secret: a, lessons: [2]", "enough kinds"}}) {
    sets(setting);
    const command_result reply = rehearses({"--assignment", "hw.yaml"});
    EXPECT_EQ(reply.status, 2);
    EXPECT_THAT(flat(reply.err), testing::AllOf(HasSubstr("hw.yaml:2"), HasSubstr(cause)));
  }
  sets("secret: a");
  EXPECT_THAT(ferry({"package", "gradescope", "--assignment", "hw.yaml"}).err, HasSubstr("drill"));
}

}  // namespace
}  // namespace ferry::test
