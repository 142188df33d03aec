// The commands that need no GPU and no compiler.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <set>

#include "app/commands.hpp"
#include "base/errors.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "report/html/report_page.hpp"
#include "report/json_output.hpp"
#include "report/markdown/pages.hpp"
#include "report/terminal/progress_text.hpp"
#include "report/terminal/verdict_text.hpp"

namespace ferry::app {
namespace {

// A slip such as `--html work/01_x.cu` must not cost an answer.
void require_ending(const fs::path& file, const std::vector<std::string_view>& endings) {
  if (std::ranges::none_of(
          endings, [&](std::string_view ending) { return file.string().ends_with(ending); })) {
    throw base::input_error(
        fmt::format("{} was not written: its name must end in {}", file.string(), endings.front()));
  }
}

bool confirmed(const std::string& question) {
  if (::isatty(STDIN_FILENO) == 0)
    throw base::input_error("there is no terminal to ask on. Add --yes to go ahead.");
  base::write_all(STDERR_FILENO, question + " [y/N] ");
  std::string reply;
  std::getline(std::cin, reply);
  return reply.starts_with('y') || reply.starts_with('Y');
}

// The answer as it is saved, or nothing if the learner has not touched it. Changed comments count,
// as they may be an explanation that is marked by hand. @throws input_error if it cannot be read.
std::optional<std::string> answer_to_pack(const command_context& context,
                                          const course::lesson& lesson) {
  const fs::path file = context.work.answer_path(lesson);
  const std::string shown = learner::shown_path(file);
  std::error_code error;
  if (fs::symlink_status(file, error).type() == fs::file_type::not_found) return std::nullopt;
  if (!fs::is_regular_file(file, error)) {
    throw base::input_error(fmt::format("nothing was packed: cannot read {}: {}", shown,
                                        error ? error.message() : "it is not a plain file"));
  }
  try {
    std::string text = base::read_file(file);
    if (base::trimmed(base::plain_text(text)) ==
        base::trimmed(context.lessons.starter(lesson).text))
      return std::nullopt;
    return text;
  } catch (const base::input_error& unreadable) {
    throw base::input_error(fmt::format("nothing was packed: {}", unreadable.what()));
  }
}

// What a learner may take for part of the answers.
void name_files_left_out(const command_context& context) {
  std::set<fs::path> others;
  for (const fs::directory_entry& entry : fs::directory_iterator(context.work.folder())) {
    const std::string name = base::lower_case(entry.path().filename().string());
    constexpr std::array endings{".cu", ".cuh", ".h", ".hpp", ".cpp", ".txt", ".md", ".pdf"};
    if (!name.starts_with('.') &&
        std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); }))
      others.insert(entry.path());
  }
  for (const course::lesson* lesson : context.work.lessons_and_drills())
    others.erase(context.work.answer_path(*lesson));
  for (const fs::path& file : others) {
    if (course::is_drill_name(file.stem().string()) && file.extension() == ".cu") {
      throw base::input_error(fmt::format(
          "nothing was packed: {} answers a drill that this folder lacks. Run the `{} drill` "
          "command that wrote it again, with the same --seed or --student, which keeps your edits. "
          "To pack the rest without it, move that file out of the folder.",
          learner::shown_path(file), own_name()));
    }
    context.notify(fmt::format("{} is not packed, as no lesson's answer has that name",
                               learner::shown_path(file)));
  }
}

}  // namespace

int list_command(command_context& context, const list_options& options) {
  command_context::print(
      options.json
          ? report::list_json(context.lessons, context.work)
          : fmt::format("{}\n{}\n",
                        report::lesson_list(context.work, context.work.current(), context.style),
                        report::progress_bar(context.lessons, context.work, context.style)));
  return exit_done;
}

int hint_command(command_context& context, const hint_options& options) {
  const course::lesson& lesson = context.lesson_or_current(options.lesson);
  if (lesson.hints.empty()) {
    command_context::print(context.style.wrap(
        base::printable(lesson.heading()) + " has no hints in this edition of the course.", ""));
    return exit_done;
  }
  std::size_t seen = 0;
  context.work.update([&](learner::progress& progress) {
    std::size_t& stored = progress.lessons[lesson.name].hints_seen;
    seen = stored = std::min(stored, lesson.hints.size() - 1) + 1;
  });
  std::string more;
  if (seen < lesson.hints.size()) {
    more = "Ask again for the next hint.";
  } else if (context.lessons.has_solution(lesson)) {
    more = fmt::format("That was the last. `{} read {} --solution` explains the solution.",
                       own_name(), lesson.short_name());
  }
  command_context::print(
      fmt::format("{}\n\n{}{}", context.style.paint(report::text_colour::bold, lesson.heading()),
                  report::hints_text(lesson, seen, context.style),
                  more.empty() ? "" : "\n" + context.style.wrap(more)));
  return exit_done;
}

int read_command(command_context& context, const read_options& options) {
  command_context::print(report::page_text(
      context.lessons, context.lesson_or_current(options.lesson), options.solution, context.style));
  return exit_done;
}

int reset_command(command_context& context, const reset_options& options) {
  const course::lesson& lesson = context.lesson_or_current(options.lesson);
  const std::string file = learner::shown_path(context.work.answer_path(lesson));
  if (!options.yes &&
      !confirmed(fmt::format("Put the starter back in {}? A backup is kept.", file))) {
    command_context::print("Nothing was changed.\n");
    return exit_done;
  }
  const fs::path backup = context.work.reset(lesson);
  command_context::print(backup.empty()
                             ? fmt::format("{} is the starter.\n", file)
                             : fmt::format("{} is the starter again. Your answer is kept as {}.\n",
                                           file, learner::shown_path(backup)));
  return exit_done;
}

void write_report(command_context& context, const fs::path& file,
                  const std::vector<checked_answer>& checked, const answer_choice& choice) {
  require_ending(file, {".html", ".htm"});
  std::vector<report::report_entry> entries;
  // A check that earns no progress is headed by its own verdicts.
  const bool of_progress =
      checked.empty() || (choice.is_learners_own() && !context.common.recorded);
  for (const course::lesson* each : context.work.lessons_and_drills()) {
    const course::lesson& lesson = *each;
    report::report_entry entry{&lesson,
                               report::progress_words(context.work, lesson),
                               context.work.status_of(lesson) == learner::lesson_status::passed,
                               true,
                               "Your answer",
                               {},
                               {}};
    std::string source =
        base::plain_text(base::try_read_file(context.work.answer_path(lesson)).value_or(""));
    if (const auto found = std::ranges::find(checked, &lesson, &checked_answer::lesson);
        found != checked.end()) {
      source = found->answer.text;
      entry.answer = found->verdict;
      if (!choice.is_learners_own()) entry.answer_name = found->answer.path;
      if (!of_progress) {
        entry.lesson_status = report::verdict_words(found->verdict);
        entry.passed = found->verdict.result == judge::outcome::pass;
      }
    } else if (!of_progress) {
      continue;
    } else if (!checked.empty()) {
      entry.detailed = false;
    } else if (const std::optional<judge::evaluation> kept = context.work.kept(lesson, source)) {
      entry.answer = kept->verdict;
    }
    if (entry.answer && of_progress) entry.best = context.work.best(lesson, *entry.answer);
    const bool is_starter = entry.answer && !entry.answer->timelines.empty() &&
                            context.lessons.is_starter(lesson, source);
    if (entry.detailed && !is_starter) entry.starter = context.starter_verdict(lesson);
    entries.push_back(std::move(entry));
  }
  base::replace_file(file, report::report_page(entries, context.assets()));
  context.notify("wrote " + learner::shown_path(file));
}

int report_command(command_context& context, const report_options& options) {
  write_report(context,
               options.out.empty() ? context.work.folder() / "report.html" : fs::path(options.out),
               {});
  return exit_done;
}

int pack_command(command_context& context, const pack_options& options) {
  const fs::path archive = fs::absolute(
      options.out.empty() ? context.work.folder() / "ferry-answers.tar.gz" : fs::path(options.out));
  require_ending(archive, {".tar.gz", ".tgz"});
  // Copies are packed, so that an answer that is a link goes in as its contents.
  const base::scratch_folder scratch;
  const fs::path inside = scratch.path() / "ferry-answers";
  std::string listing;
  std::vector<const course::lesson*> all = context.all_lessons();
  std::ranges::copy(context.work.drills(), std::back_inserter(all));
  for (const course::lesson* each : all) {
    const course::lesson& lesson = *each;
    const std::optional<std::string> answer = answer_to_pack(context, lesson);
    if (!answer) continue;
    base::replace_file(inside / (lesson.name + ".cu"), *answer);
    listing +=
        fmt::format("  {}.cu  {}\n", lesson.name, report::progress_words(context.work, lesson));
  }
  if (fs::exists(context.work.folder())) name_files_left_out(context);
  if (listing.empty())
    throw base::input_error(
        fmt::format("there is nothing to pack: no answer in {} differs from its starter",
                    learner::shown_path(context.work.folder())));
  base::replace_file(inside / "ferry-progress.json", learner::to_stored(context.work.load()));

  const base::process_result tar = base::run_process(
      {{"tar", "-czf", "packed", "ferry-answers"}, {{"TAR_OPTIONS", ""}}, scratch.path()});
  if (!tar.succeeded()) throw base::input_error("tar could not make the archive: " + tar.output);
  base::replace_file(archive, base::read_file(scratch.path() / "packed"));
  command_context::print(fmt::format("{}Hand in {}\n", listing, learner::shown_path(archive)));
  return exit_done;
}

}  // namespace ferry::app
