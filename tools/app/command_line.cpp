#include "app/command_line.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/command_table.hpp"
#include "app/commands.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "runner/remote/slurm_executor.hpp"

namespace ferry::app {
namespace {

// What the last of `words`, which may be empty, could become. Nothing where a file is wanted.
std::vector<std::string> completions(const command_table& table, std::span<char* const> words) {
  const std::vector<const CLI::App*> commands =
      table.parser.get_subcommands([](const CLI::App* each) { return !each->get_group().empty(); });
  const CLI::App* command = &table.parser;
  const CLI::Option* wanting = nullptr;  // the option whose value comes next
  common_options common;
  for (const std::string word : words.first(words.empty() ? 0 : words.size() - 1)) {
    if (wanting != nullptr && word == "=") continue;  // bash splits there
    if (wanting != nullptr && wanting->get_name() == "--course") common.course = word;
    if (wanting != nullptr && wanting->get_name() == "--work") common.work = word;
    if (std::exchange(wanting, nullptr) != nullptr) continue;
    for (const CLI::App* each : commands) {
      if (command == &table.parser && each->get_name() == word) command = each;
    }
    for (const CLI::App* owner : {&table.parser, command}) {
      const CLI::Option* option =
          word.starts_with("--") ? owner->get_option_no_throw(word) : nullptr;
      if (option != nullptr && option->get_items_expected_max() > 0) wanting = option;
    }
  }

  const std::string typed = words.empty() ? "" : words.back();
  std::vector<std::string> found;
  if (wanting == nullptr && typed.starts_with('-')) {
    for (const CLI::Option* option : command->get_options()) found.push_back(option->get_name());
    if (command != &table.parser) found.insert(found.end(), {"--work", "--course"});
  } else if (wanting != nullptr ? wanting->get_name().starts_with("--lesson")
                                : command->get_option_no_throw("LESSON") != nullptr) {
    const course::course lessons(locations_for(common).course);
    for (const course::lesson& each : lessons.lessons())
      found.push_back(typed.substr(0, typed.rfind(',') + 1) + each.name);
    if (typed.starts_with('d')) {
      const learner::workspace work(lessons, common.work, [](const std::string&) {});
      for (const course::lesson* each : work.drills()) found.push_back(each->name);
    }
  } else if (wanting == nullptr && command->get_name() == "package") {
    found = {"gradescope", "prairielearn"};
  } else if (wanting == nullptr && command == &table.parser) {
    for (const CLI::App* each : commands) found.push_back(each->get_name());
  }
  std::erase_if(found, [&](const std::string& each) { return !each.starts_with(typed); });
  return found;
}

std::string complaint_about(const CLI::App& parser, const std::string& word) {
  const std::vector<CLI::App*> commands = parser.get_subcommands();
  std::vector<std::string> known;
  if (word.starts_with('-')) {
    for (const CLI::App* each : {&parser, commands.empty() ? &parser : commands.front()}) {
      for (const CLI::Option* option : each->get_options()) known.push_back(option->get_name());
    }
  } else if (commands.empty()) {
    known = {"test", "setup"};  // the launcher's
    for (const CLI::App* each : parser.get_subcommands({})) {
      if (!each->get_group().empty()) known.push_back(each->get_name());
    }
  } else if (const CLI::Option* list = commands.front()->get_option_no_throw("--lessons");
             list != nullptr && !list->empty()) {
    return fmt::format("`{}` does not take \"{}\". Write --lessons with no spaces, such as 1,3-5.",
                       commands.front()->get_name(), word);
  } else {
    return fmt::format("`{}` does not take \"{}\". See `{} {} --help`.",
                       commands.front()->get_name(), word, own_name(),
                       commands.front()->get_name());
  }
  const std::string near = base::closest(word, known);
  if (near == word)
    return fmt::format("`{0}` belongs to the launcher: run `./ferry {0}` in Ferry's folder.", word);
  const bool number = word.find_first_not_of("0123456789") == std::string::npos;
  return fmt::format("there is no {} \"{}\". {}", word.starts_with('-') ? "option" : "command",
                     word,
                     number         ? fmt::format("Did you mean `{} watch {}`?", own_name(), word)
                     : near.empty() ? fmt::format("See `{} --help`.", own_name())
                                    : fmt::format("Did you mean {}?", near));
}

void refuse_contradictions(const command_table& table) {
  const common_options& options = table.common;
  const bool elsewhere = options.slurm.wanted || !options.remote.empty();
  if (options.slurm.wanted && (!options.remote.empty() || table.parser.got_subcommand("package")))
    throw base::input_error(
        "--slurm is for a cluster's login node, so it goes with neither --remote nor `package`");
  // A rehearsal of grading still has work to do there.
  if (options.recorded && elsewhere && !table.parser.got_subcommand("grade") &&
      !table.parser.got_subcommand("package"))
    throw base::input_error(fmt::format("--recorded measures nothing, so it does not go with {}",
                                        options.slurm.wanted ? "--slurm" : "--remote"));
}

}  // namespace

int run_command_line(std::span<char* const> words) {
  command_table table;
  // These two take any words at all, so they are not parsed.
  if (words.size() > 1 && words[1] == runner::node_command) {
    runner::serve_on_node(words.subspan(2));
    return exit_done;
  }
  if (words.size() > 1 && words[1] == std::string_view("complete-words")) {
    for (const std::string& word : completions(table, words.subspan(2)))
      command_context::print(word + "\n");
    return exit_done;
  }
  // What follows `explain ... --` is another program's, and none of Ferry's business.
  const auto dashes = std::ranges::find(words, std::string_view("--"));
  const auto runs_a_program = std::find_if(
      words.begin(), dashes, [&](const char* word) { return table.programs.contains(word); });
  const auto own_end = runs_a_program != dashes ? dashes : words.end();
  try {
    table.parser.parse(static_cast<int>(own_end - words.begin()), words.data());
  } catch (const CLI::ExtrasError&) {
    throw base::input_error(complaint_about(table.parser, table.parser.remaining(true).front()));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return table.parser.exit(error);
    throw base::input_error(fmt::format("{}. See `{} --help`.", error.what(), own_name()));
  }
  if (own_end != words.end()) {
    std::vector<std::string>& program = *table.programs.at(*runs_a_program);
    if (!program.empty()) throw base::input_error(complaint_about(table.parser, program.front()));
    program.assign(own_end + 1, words.end());
  }
  refuse_contradictions(table);
  return table.chosen();
}

}  // namespace ferry::app
