#include <future>

#include "helpers/json.hpp"
#include "helpers/pseudo_terminal.hpp"
#include "helpers/ssh_server.hpp"

namespace ferry::test {
namespace {

TEST(remote, a_save_cancels_there_and_a_lost_connection_is_no_verdict) {
  NEEDS_SSHD();
  const endless_compiler compiler;
  // The far side compiles its agent on first use, so the tests share that part of the cache.
  const fs::path agents = own_locations().cache / "remote";
  fs::create_directories(agents);
  fs::create_directories(compiler.cache());
  fs::create_directory_symlink(agents, fs::path(compiler.cache()) / "remote");
  ssh_server server({"FERRY_NVCC=" + compiler.path(), "FERRY_CACHE=" + compiler.cache(),
                     "CUDA_VISIBLE_DEVICES=-1"});
  user someone;
  someone.settings["FERRY_SSH"] = server.client();
  const auto busy = [&] { return eventually([&] { return compiler.is_busy(); }); };
  const auto save = [&](const char* text) { base::replace_file(someone.answer_path("1"), text); };
  {
    save("endless");
    pseudo_terminal tty(someone.ferry_command({"--remote", "gpu-box"}));
    ASSERT_TRUE(tty.shows("No GPU can be used on gpu-box"));
    ASSERT_TRUE(busy());
    save("it's $(second)");
    ASSERT_TRUE(tty.shows("refused it's $(second)"));
    EXPECT_FALSE(compiler.is_busy());

    save("endless again");
    ASSERT_TRUE(busy());
    server.stop();
    ASSERT_TRUE(tty.shows("There is no verdict: the connection to gpu-box was lost"));
    server.start();
    save("third");
    ASSERT_TRUE(tty.shows("refused third"));

    save("endless still");
    ASSERT_TRUE(busy());
    tty.type("q");
    EXPECT_EQ(tty.wait(), 0);
    EXPECT_TRUE(eventually([&] { return !compiler.is_busy(); }));
  }
  EXPECT_THAT(base::files_below(agents, {"README.md", "events.cu"}), testing::IsEmpty())
      << "solutions stay here";

  auto checking =
      std::async([&] { return someone.ferry({"check", "1", "--json", "--remote", "gpu-box"}); });
  ASSERT_TRUE(busy());
  server.stop();
  const user::command_result lost = checking.get();
  EXPECT_EQ(lost.status, 3);
  EXPECT_EQ(parse_json(lost.out).at("results").at(0).at("verdict"), "inconclusive");

  const user::command_result refused = someone.ferry({"run", "1", "--remote", "gpu-box"});
  EXPECT_EQ(refused.status, 3);
  EXPECT_THAT(refused.err, HasSubstr("Connection refused"));
}

}  // namespace
}  // namespace ferry::test
