// The part of the command table that is for teachers and authors.
#include <fmt/ranges.h>

#include "app/command_table.hpp"
#include "app/commands.hpp"

namespace ferry::app {
namespace {

CLI::Option* add_lesson_list(CLI::App& command, std::string& lessons) {
  const auto join = [&lessons](const std::vector<std::string>& lists) {
    lessons = fmt::format("{}", fmt::join(lists, ","));
  };
  return command
      .add_option_function<std::vector<std::string>>("--lessons", join,
                                                     "Such as 1,3-5 (default: all)")
      ->expected(1)
      ->take_all()
      ->allow_extra_args(false)
      ->type_name("LIST");
}

void add_assignment_choice(CLI::App& command, assignment_choice& assignment) {
  CLI::Option* list = add_lesson_list(command, assignment.lessons);
  command
      .add_option("--assignment", assignment.file,
                  "Sets the lessons, their points and the deadline")
      ->type_name("FILE")
      ->excludes(list);
}

void add_no_sandbox(CLI::App& command, bool& no_sandbox) {
  command.add_flag("--no-sandbox", no_sandbox, "Run students' code with all your rights");
}

}  // namespace

void command_table::add_teaching_commands() {
  group_ = "Teaching and writing";
  const auto slides = add("slides", "Write slides and notes, from the recordings", slides_command);
  slides.command.add_option("DIR", slides.options.folder)->required();
  add_lesson_list(slides.command, slides.options.lessons);

  const auto preflight =
      add("preflight", "Say which lessons' effects show on this machine", preflight_command);
  preflight.command
      .add_option("--slides", preflight.options.slides,
                  "Write the slides, with this machine's figures")
      ->type_name("DIR");
  add_lesson_list(preflight.command, preflight.options.lessons);
  add_measuring_options(preflight.command);

  const auto handout =
      add("handout", "Write a student edition, without solutions", handout_command);
  handout.command.add_option("DIR", handout.options.folder)->required();
  add_assignment_choice(handout.command, handout.options.assignment);
  handout.command
      .add_option("--roster", handout.options.roster, "The class, if the assignment sets a drill")
      ->type_name("FILE")
      ->needs("--assignment");
  handout.command.add_flag("--no-hints", handout.options.no_hints, "Leave the hints out");
  handout.command.add_flag("--git", handout.options.git,
                           "Put the starters in work/, so that git tracks the answers");
  handout.command
      .add_option("--address", handout.options.address,
                  "The git address that its notebook fetches the handout from")
      ->type_name("URL");

  const auto fresh = add("new", "Start a lesson of your own", new_command);
  fresh.command.add_option("NAME", fresh.options.name, "Such as row_by_row")->required();

  const auto imported =
      add("import", "Copy Ferry's lessons into a course of your own", import_command);
  imported.command.add_option("LESSON", imported.options.lessons)->required()->delimiter(',');

  const auto review = add("review", "Say what a lesson still lacks", review_command);
  review.command.add_option("LESSON", review.options.lessons)->required();
  add_remote_options(review.command);

  const auto record =
      add("record", "Renew stale recordings, and the pages drawn from them", record_command);
  auto* all = record.command.add_flag("--all", record.options.all, "Renew every recording");
  record.command
      .add_option("LESSON", record.options.lessons, "Renew all of these lessons' recordings")
      ->excludes(all);
  record.command
      .add_flag("--check", record.options.check,
                "Only list stale and missing recordings; this needs no GPU")
      ->excludes(all);
  add_remote_options(record.command);
}

void command_table::add_grading_commands() {
  group_ = "Grading";
  const auto [grade, grading] = add("grade", "Grade a class", grade_command);
  grade.add_option("PATH", grading.download, "The download, as a folder or an archive")->required();
  grade.add_option("--out", grading.out, "The grades folder; the same one resumes or regrades")
      ->type_name("DIR")
      ->required();
  add_assignment_choice(grade, grading.assignment);
  grade.add_option("--roster", grading.roster, "The class, or an exported gradebook, as CSV")
      ->type_name("FILE");
  grade
      .add_option("--groups", grading.groups,
                  "Each student's group, as CSV, if the roster lacks it")
      ->type_name("FILE")
      ->needs("--roster");
  grade.add_option("--corrections", grading.corrections, "Default: DIR/corrections.yaml")
      ->type_name("FILE");
  grade.add_option("--again", grading.again, "Measure this student again")
      ->type_name("ID")
      ->allow_extra_args(false);
  grade.add_flag("--one-student", grading.one_student, "PATH holds one student's files");
  grade.add_flag("--new-rules", grading.new_rules,
                 "Move a class that an earlier Ferry graded to the rules of this one");
  grade.add_flag("--remeasure", grading.remeasure,
                 "Measure again the answers whose lesson has changed since they were measured");
  add_measuring_options(grade);
  add_no_sandbox(grade, grading.no_sandbox);
  grade.add_option("--at-once", grading.most_at_once, "The most Slurm tasks to run at a time")
      ->type_name("N")
      ->check(from_to(1, 100'000))
      ->needs("--slurm");

  const auto task = add("grade-task", "", grade_task_command);
  task.command.group("");  // Slurm runs it, so the help leaves it out
  task.command.add_option("PLAN", task.options.plan)->required();
  task.command.add_option("--out", task.options.out)->required();
  task.command.add_option("--download", task.options.download);
  add_measuring_options(task.command);
  add_no_sandbox(task.command, task.options.no_sandbox);

  const auto [package, hosting] =
      add("package", "Write an autograder for a hosted service", package_command);
  package.add_option("PLATFORM", hosting.platform)
      ->required()
      ->check(CLI::IsMember({"gradescope", "prairielearn"}));
  package.add_option("--out", hosting.out, "Default: autograder.zip, or prairielearn/")
      ->type_name("PATH");
  add_assignment_choice(package, hosting.assignment);
  package.add_option("--key", hosting.key, "The private key for --remote")->type_name("FILE");
  package
      .add_option("--known-hosts", hosting.known_hosts, "That host's key, as ssh-keyscan prints it")
      ->type_name("FILE");
  package
      .add_option("--minutes", hosting.minutes,
                  "The time that the service allows for a submission (default: 10)")
      ->type_name("N")
      ->check(from_to(2, 40));
  package.add_option("--port", hosting.port, "That host's port")
      ->type_name("N")
      ->check(from_to(1, 65'535));
  add_measuring_options(package);
  add_no_sandbox(package, hosting.no_sandbox);
}

}  // namespace ferry::app
