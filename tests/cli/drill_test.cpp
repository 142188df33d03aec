// `ferry drill`, and the other commands on a drill.
#include "helpers/drills.hpp"
#include "helpers/json.hpp"

namespace ferry::test {
namespace {

class drill_command : public testing::Test, public user {
 protected:
  nlohmann::json writes(std::vector<std::string> options) const {
    options.insert(options.begin(), {"drill", "--json"});
    const command_result reply = ferry(options);
    EXPECT_EQ(reply.status, 0) << reply.err;
    return parse_json(reply.out);
  }
};

TEST_F(drill_command, writes_the_seeds_program_and_never_over_an_edit) {
  const std::string seed = "it's \"é\" ../$(x)";
  const nlohmann::json drill = writes({"--seed", seed, "--faults", "2"});
  const fs::path file = drill.at("file").get<std::string>();
  const course::drill_plan plan = own_generator().plan(seed, 2);
  EXPECT_EQ(drill.at("lesson"), plan.name);
  EXPECT_EQ(drill.at("workload"), plan.workload.filename().string());
  EXPECT_EQ(base::read_file(file), plan.starter());

  base::replace_file(file, "mine");
  fs::remove(home / "work/.ferry/drills" / plan.name / "main.cu");
  EXPECT_THAT(flat(ferry({"drill", "--seed", seed, "--faults", "2"}).out),
              HasSubstr("your edits are kept"));
  EXPECT_EQ(base::read_file(file), "mine");
  EXPECT_TRUE(fs::exists(home / "work/.ferry/drills" / plan.name / "main.cu"));
  EXPECT_NE(writes({"--seed", seed, "--faults", "3"}).at("file"), drill.at("file"));
}

TEST_F(drill_command, a_drawn_seed_gives_anyone_the_same_program) {
  pass("3");
  const nlohmann::json drill = writes({});
  const course::drill_plan plan = own_generator().plan(drill.at("seed"));
  EXPECT_EQ(base::read_file(drill.at("file").get<std::string>()), plan.starter());
  EXPECT_THAT(fault_ids(plan), testing::ElementsAre("allocation"));
}

TEST_F(drill_command, names_no_fault_until_a_hint_is_asked_for) {
  const std::string name = writes({"--seed", "a", "--faults", "1"}).at("lesson");
  const course::lesson drill = course::load_lesson(home / "work/.ferry/drills" / name);
  const course::planted_fault& fault = drill.drill.value().planted.at(0);
  for (const std::vector<std::string>& words :
       std::vector<std::vector<std::string>>{{"drill", "--seed", "a", "--faults", "1"},
                                             {"read"},
                                             {"check", "drill", "--json"},
                                             {"watch"},
                                             {"list"}}) {
    const std::string said = flat(ferry(words).out);
    EXPECT_THAT(said, HasSubstr(name)) << words.front();
    EXPECT_THAT(said, Not(testing::AnyOf(HasSubstr(fault.name), HasSubstr(fault.was))));
  }
  EXPECT_THAT(flat(ferry({"hint"}).out), HasSubstr("The number of faults is 1"));
  EXPECT_THAT(flat(ferry({"hint", name + ".cu"}).out), HasSubstr(flat(drill.hints.at(1))));
}

TEST_F(drill_command, is_packed_and_reset_like_a_lesson) {
  const nlohmann::json drill = writes({"--seed", "a"});
  const std::string name = drill.at("lesson");
  const fs::path file = drill.at("file").get<std::string>();
  base::replace_file(file, "mine");
  EXPECT_EQ(parse_json(ferry({"list", "--json"}).out).at("drills").at(0).at("status"), "started");
  ASSERT_EQ(ferry({"pack", "--out", "a.tar.gz"}).status, 0);
  EXPECT_EQ(base::run_process({{"tar", "xzOf", home / "a.tar.gz", "ferry-answers/" + name + ".cu"}})
                .output,
            "mine");
  ASSERT_EQ(ferry({"reset", "drill", "--yes"}).status, 0);
  EXPECT_EQ(base::read_file(file), own_generator().plan("a").starter());
  EXPECT_THAT(ferry({"complete-words", "check", "dr"}).out, HasSubstr(name));
  fs::remove_all(home / "work/.ferry");
  EXPECT_THAT(flat(ferry({"pack"}).err),
              testing::ContainsRegex("a drill that this folder lacks.*move that file"));
}

TEST_F(drill_command, bad_input_is_named) {
  for (const auto& [words, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"drill", "--faults", "5"}, "--faults"},
           {{"drill", "--seed", "v7:a"}, "no version 7"},
           {{"drill", "--student", "ada"}, "is for a handout"},
           {{"check", "drill"}, "no drill yet"},
           {{"hint", "drill_0123456789"}, "no drill \"drill_0123456789\""}}) {
    const command_result reply = ferry(words);
    EXPECT_EQ(reply.status, 2);
    EXPECT_THAT(flat(reply.err), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace ferry::test
