// What needs nvcc and no GPU.
#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "helpers/bad_answers.hpp"
#include "helpers/json.hpp"
#include "judge/judge.hpp"
#include "judge/recordings.hpp"

namespace ferry::test {
namespace {

// An up-to-date recording holds what nvcc said about the same code, harness and library.
bool was_compiled_cleanly(const known_answer& known, course::support_keys& keys) {
  if (!judge::why_stale(own_course(), *known.lesson, known.answer, keys).empty()) return false;
  const trace::evidence recorded =
      judge::find_recording(own_course(), *known.lesson, known.answer.text).value();
  return recorded.toolkit == runner::cuda_text(own_executor().description().tools.value().cuda) &&
         recorded.diagnostics.empty();
}

TEST(answers, all_compile_without_a_warning) {
  std::vector<known_answer> all = every_answer();
  // The gpu suite needs every program. Without it, this toolkit need not compile one twice.
  if (runner::obstacle_to_measuring(own_executor().description())) {
    course::support_keys keys(own_locations().ferry);
    std::erase_if(all, [&](const known_answer& each) {
      return each.answer.label != "solution" && was_compiled_cleanly(each, keys);
    });
  }
  // The solutions first, so that each lesson's own files are compiled once.
  for (const bool solutions : {true, false}) {
    base::in_parallel(all.size(), [&](std::size_t each) {
      if (solutions != (all[each].answer.label == "solution")) return;
      const runner::build_result built = own_executor().build(all[each].answer, {});
      EXPECT_NE(built.program, "") << all[each].answer.path;
      EXPECT_EQ(built.diagnostics, "") << all[each].answer.path;
    });
  }
}

TEST(answers, a_lesson_builds_alone_with_the_documented_command) {
  const base::scratch_folder scratch;
  const base::process_result built = base::run_process(
      {{"sh", "-c",
        R"("$1" -std=c++20 -I common/include lessons/01_unsynchronized_timing/*.cu -o "$2/a.out" && "$2/a.out")",
        "sh", own_executor().description().tools.value().nvcc, scratch.path()},
       {},
       own_locations().ferry,
       std::chrono::minutes(5)});
  const bool gpu = !runner::obstacle_to_measuring(own_executor().description());
  EXPECT_THAT(built.output, HasSubstr(gpu ? "ints copied" : "failed with cudaError"));
}

TEST(builds, the_instruments_compile_and_are_kept) {
  const runner::builder compiler(own_locations(), own_executor().description().tools.value(), 0);
  for (const runner::build_result& built :
       {compiler.tracer({}), compiler.probe({}), compiler.bandwidth({})}) {
    EXPECT_NE(built.program, "");
    EXPECT_EQ(built.diagnostics, "");
  }
  EXPECT_EQ(compiler.probe({}).compile_s, 0);
}

TEST(builds, the_toolkit_is_found_behind_a_script_that_starts_nvcc) {
  const runner::toolkit direct = own_executor().description().tools.value();
  const base::scratch_folder scratch;
  const fs::path script = scratch.path() / "bin/nvcc";
  base::replace_file(script, "#!/bin/sh\nexec '" + direct.nvcc + "' \"$@\"\n");
  fs::permissions(script, fs::perms::owner_all);
  ::setenv("FERRY_NVCC", script.c_str(), 1);
  const runner::toolkit wrapped = runner::find_toolkit().value();
  ::setenv("FERRY_NVCC", direct.nvcc.c_str(), 1);
  EXPECT_EQ(wrapped.root, direct.root);
  EXPECT_TRUE(fs::exists(fs::path(wrapped.root) / "nvvm")) << wrapped.root;
}

TEST(builds, a_change_to_a_given_file_is_seen_and_is_not_the_answers_fault) {
  const base::scratch_folder scratch;
  const fs::path root = scratch.path() / "it's a $course, d\xC3\xA9j\xC3\xA0";
  base::replace_file(root / "lessons/01_a/main.cu",
                     "int answer();\nint main() { return answer(); }\n");
  const runner::builder compiler({own_locations().ferry, root, root / "cache"},
                                 own_executor().description().tools.value(), 0);
  const base::answer_file answer{"01_a", "a \"b\".cu", "int answer() { return 7; }"};
  EXPECT_EQ(base::run_process({{compiler.answer(answer, {}).program}}).code, 7);

  base::replace_file(root / "lessons/01_a/main.cu", "oops");
  EXPECT_THAT([&] { static_cast<void>(compiler.answer(answer, {})); },
              testing::ThrowsMessage<base::input_error>(HasSubstr("not part of the answer")));
}

// Lesson 02 calls start_up() before any CUDA call, so these go wrong in the real harness on any
// machine.
class on_host : public testing::TestWithParam<bad_answer> {};

TEST_P(on_host, fails_with_its_cause) {
  const base::answer_file answer = GetParam().source();
  const runner::build_result built = own_executor().build(answer, {});
  trace::evidence evidence;
  evidence.compiled = !built.program.empty();
  evidence.diagnostics = built.diagnostics;
  if (!built.program.empty()) {
    const int time_limit_s = GetParam().name == "hangs" ? 1 : 600;
    evidence.measured =
        runner::measure({built.program, 1, time_limit_s}, {}, {.uuid = "tests"}, {});
    EXPECT_FALSE(process_mentions(built.program));
  }
  GetParam().expect_in(judge::judge(own_course().find("2"), evidence));
}

const std::string start = "double start_up() {";

INSTANTIATE_TEST_SUITE_P(
    bad_answers, on_host,
    testing::Values(
        bad_answer{"does_not_compile", "2", start, "oops;", "compiles", "does_not_compile.cu("},
        bad_answer{"does_not_link", "2", start, "void nowhere(); nowhere();", "compiles",
                   "nowhere"},
        bad_answer{"crashes", "2", start, "std::puts(\"last words\"); std::abort();", "runs",
                   "abortedlast words"},
        bad_answer{"hangs", "2", start, "while (true) pause();", "runs", "did not end within 1 s"},
        bad_answer{"exits_leaving_a_daemon", "2", start,
                   "if (fork() == 0) { setsid(); while (true) pause(); } std::exit(0);", "runs",
                   "exited early, with status 0"},
        bad_answer{"floods", "2", start, "while (true) std::puts(\"more\");", "runs",
                   "printed more than 1 MiB"},
        bad_answer{"forges_the_end", "2", start,
                   R"(dprintf(3, "{\"event\":\"end\"}\n"); _exit(0);)", "runs",
                   "no output verified"},
        bad_answer{"causes_a_cuda_error", "2", start, "FERRY_CHECK(cudaSetDevice(999));", "runs",
                   "cudaSetDevice(999) failed with cudaError"}),
    bad_name);

TEST(without_a_gpu, check_compiles_the_answer_and_says_needs_gpu) {
  user someone(
      "Ren\xC3\xA9"
      "e's files");
  someone.settings["FERRY_NVCC"] = own_executor().description().tools.value().nvcc;
  const std::string solution = own_course().solution(own_course().find("2")).text;
  base::replace_file(someone.answer_path("2"),
                     "\xEF\xBB\xBF" + base::replaced(solution, "\n", "\r\n"));
  const user::command_result sound = someone.ferry({"check", "2", "--json"});
  EXPECT_EQ(sound.status, 3);
  const nlohmann::json result = parse_json(sound.out).at("results").at(0);
  EXPECT_EQ(result.at("verdict"), "needs-gpu");
  EXPECT_EQ(result.at("evidence"), "none");
  EXPECT_EQ(result.at("checks").at(0).at("status"), "pass");

  base::replace_file(someone.answer_path("2"),
                     "#include \"lesson.hpp\"\n\nvoid f() { FERRY_CHECK(oops); }");
  const user::command_result broken = someone.ferry({"check", "2"});
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.out, HasSubstr("work/02_cold_first_copy.cu(3)"));
  EXPECT_THAT(broken.out, testing::AllOf(HasSubstr("FERRY_CHECK(oops)"), Not(HasSubstr("detail::")),
                                         Not(HasSubstr("answer.cu"))));
}

TEST(without_a_gpu, clangd_understands_the_answer) {
  NEEDS_PROGRAM("clangd-19");
  user someone("a b");
  someone.settings["FERRY_NVCC"] = own_executor().description().tools.value().nvcc;
  someone.ferry({"check", "6"});
  const auto opinion = [&] {
    return base::run_process({{"clangd-19", "--check=" + someone.answer_path("6").string(),
                               "--check-locations=false"},
                              {},
                              {},
                              std::chrono::minutes(5)})
        .output;
  };
  EXPECT_THAT(opinion(), HasSubstr("0 errors"));
  base::replace_file(
      someone.answer_path("6"),
      base::replaced(base::read_file(someone.answer_path("6")), "job.key", "job.keys"));
  EXPECT_THAT(opinion(), HasSubstr("no member named 'keys'"));
}

}  // namespace
}  // namespace ferry::test
