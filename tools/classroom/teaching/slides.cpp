#include "classroom/teaching/slides.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "classroom/teaching/slide_parts.hpp"
#include "judge/recordings.hpp"
#include "report/html/timeline_svg.hpp"
#include "report/markdown/lesson_markdown.hpp"

namespace ferry::classroom {
namespace {

constexpr const char* slides_mark = ".ferry-slides";

// So that Markdown reads it as nothing but text.
std::string markdown_escaped(std::string_view text) {
  std::string safe;
  for (const char letter : base::printable(text)) {
    if (std::string_view("\\`*_{}[]<>#!$&~^@|").find(letter) != std::string_view::npos)
      safe += '\\';
    safe += letter == '\n' ? ' ' : letter;
  }
  return safe;
}

// The same, but what stands between two backticks is set as code.
std::string literal(std::string_view text) {
  const std::vector<std::string_view> parts = base::split(text, '`');
  if (parts.size() % 2 == 0) return markdown_escaped(text);
  std::string safe;
  for (std::size_t index = 0; index < parts.size(); ++index)
    safe += index % 2 == 0 ? markdown_escaped(parts[index])
                           : "<code>" + markdown_escaped(parts[index]) + "</code>";
  return safe;
}

bool launches_graph(const trace::timeline& timeline) {
  return std::ranges::any_of(timeline.lanes, [](const trace::lane& lane) {
    return std::ranges::count(lane.bars, "cudaGraphLaunch", &trace::bar::label) > 0;
  });
}

std::string picture_name(const std::string& lesson, const char* label, int number) {
  return fmt::format("{}.{}-{}.svg", lesson, label, number);
}

class deck {
 public:
  deck(const course::course& lessons, const demonstration& shown, fs::path folder, fs::path assets)
      : lessons_(lessons), shown_(shown), folder_(std::move(folder)), assets_(std::move(assets)) {}

  std::string markdown(const report::markdown_document& notes) {
    const course::lesson& lesson = *shown_.lesson;
    text_ = "% " + literal(lesson.heading()) + "\n";
    add("The symptom", literal(lesson.story));
    std::string question = literal(lesson.question.text) + "\n";
    for (const std::string& choice : lesson.question.choices) question += "\n1. " + literal(choice);
    add("Predict", question);
    add("What it printed",
        printed(shown_.starter) +
            fmt::format("\n\n**{}** {}",
                        literal(lesson.question.choices.at(lesson.question.answer)),
                        literal(lesson.question.because)));
    add_timelines("What the GPU did", shown_.starter, "starter");
    const std::string starter = lessons_.starter(lesson).text;
    const std::vector<code_line> fix = lessons_.has_solution(lesson)
                                           ? diff_of(starter, lessons_.solution(lesson).text)
                                           : std::vector<code_line>{};
    const std::vector<code_line> at_fault = lines_at_fault(starter, pieces_or_removed(notes, fix));
    // Where there is a saved run, finding the faults in it is the task.
    const bool faults_are_sought = fs::exists(judge::saved_run_path(lessons_, lesson));
    if (!faults_are_sought) add_code("The lines at fault", at_fault);
    add("The rule", notes.section("The rule"));
    std::string task = literal(lesson.task) + "\n";
    constexpr std::size_t most_lines = 5;  // that fit a slide
    const std::size_t listed =
        lesson.checks.size() > most_lines ? most_lines - 1 : lesson.checks.size();
    for (const course::check& each : std::span(lesson.checks).first(listed))
      task += fmt::format("\n- **{}**: {}", literal(each.id), literal(report::check_summary(each)));
    if (listed < lesson.checks.size())
      task += fmt::format("\n- and {} more, on the lesson's page", lesson.checks.size() - listed);
    add("Your turn", task + fmt::format("\n\n`ferry watch {}`", lesson.number));
    if (faults_are_sought) add_code("The lines at fault", at_fault);
    add_code("The fix", fix);
    if (!shown_.solution.timelines.empty())
      add("Once it is mended", printed(shown_.solution) + mended_output());
    add_timelines("What the GPU does now", shown_.solution, "solution");
    add("Discuss", notes.section("Discuss"));
    return text_;
  }

 private:
  void add(const std::string& heading, const std::string& body) {
    if (!body.empty()) text_ += fmt::format("\n# {}\n\n{}\n", heading, body);
  }

  static std::vector<std::string> pieces_or_removed(const report::markdown_document& notes,
                                                    const std::vector<code_line>& fix) {
    std::vector<std::string> pieces = pieces_at_fault(notes);
    if (!pieces.empty()) return pieces;
    for (const code_line& line : fix) {
      if (line.sign == '-' && line.text.find('(') != std::string::npos) pieces.push_back(line.text);
    }
    return pieces;
  }

  void add_code(const std::string& heading, const std::vector<code_line>& lines) {
    const std::vector<std::string> slides = code_slides(lines);
    for (std::size_t index = 0; index < slides.size(); ++index) {
      add(slides.size() > 1 ? fmt::format("{} ({} of {})", heading, index + 1, slides.size())
                            : heading,
          fmt::format(
              "```{{=html}}\n{}\n```\n\n[Comments and checks for errors are left out.]{{.origin}}",
              slides[index]));
    }
  }

  // A table of times does not show that wrong data became right.
  [[nodiscard]] std::string mended_output() const {
    const judge::check_result* before = shown_.starter.find("output");
    const judge::check_result* after = shown_.solution.find("output");
    if (before->status != judge::check_status::fail) return "";
    return fmt::format("\n\nBefore: {}.\n\n**Now {}.**",
                       literal(before->message.substr(0, before->message.rfind("; "))),
                       literal(after->message));
  }

  // slides.css makes the letters as large as the table's size allows.
  static std::string printed(const judge::verdict& run) {
    const std::string table(base::last_lines(run.printed, 17));
    const std::vector<std::string_view> rows = base::lines_of(table);
    std::size_t columns = 1;
    for (const std::string_view row : rows) columns = std::max(columns, row.size());
    return fmt::format(
        "~~~~~~~~ {{style=\"--columns: {}; --rows: {}\"}}\n{}\n~~~~~~~~\n\n[{}]{{.origin}}",
        columns, rows.size(), base::replaced(table, "~~~~", "~ ~ ~ ~"), literal(run.origin()));
  }

  void add_timelines(const std::string& heading, const judge::verdict& run, const char* label) {
    int count = 0;
    for (const trace::timeline& timeline : run.timelines) {
      const std::string picture = picture_name(shown_.lesson->name, label, ++count);
      base::replace_file(folder_ / picture, slide_timeline(timeline, assets_));
      const std::string pitfall =
          timeline.marks.empty()
              ? ""
              : fmt::format("[Marked: {}.]{{.pitfall}}\\\n", literal(timeline.pitfall));
      const char* caveat =
          launches_graph(timeline)
              ? "Tracing makes cudaGraphLaunch much slower than in a plain run.\\\n"
              : "";
      add(run.timelines.size() > 1 ? fmt::format("{}: the {} job", heading, literal(timeline.step))
                                   : heading,
          fmt::format("![{}]({})\n\n{}{}[The {}, {}]{{.origin}}",
                      literal(report::describe_timeline(timeline)), picture, pitfall, caveat, label,
                      literal(run.origin())));
    }
  }

  const course::course& lessons_;
  const demonstration& shown_;
  fs::path folder_;
  fs::path assets_;
  std::string text_;
};

void run_pandoc(const fs::path& folder, const std::string& name, const char* format) {
  const char* viewport =
      R"(--variable=header-includes:<meta name="viewport" content="width=device-width">)";
  const base::process_result result =
      base::run_process({{"pandoc", "--from=markdown-implicit_figures", "--to", format,
                          "--standalone", "--self-contained", "--quiet", "--css=slides.css",
                          "--metadata=lang:en", viewport, "--output", name + ".html", name + ".md"},
                         {},
                         folder});
  if (!result.succeeded())
    throw base::input_error(
        fmt::format("pandoc failed on {}.md: {}", (folder / name).string(), result.output));
}

// A deck is known by its first picture, so that a file which the teacher added is left alone.
void remove_decks(const fs::path& folder) {
  constexpr std::string_view first_picture = ".starter-1.svg";
  for (const fs::path& picture : base::files_below(folder, {first_picture})) {
    if (!fs::equivalent(picture.parent_path(), folder)) continue;
    const std::string name = base::replaced(picture.filename(), first_picture, "");
    fs::remove(folder / (name + ".md"));
    fs::remove(folder / (name + ".html"));
    for (const char* label : {"starter", "solution"}) {
      int count = 1;
      while (fs::remove(folder / picture_name(name, label, count))) ++count;
    }
  }
}

}  // namespace

std::vector<std::string> pieces_at_fault(const report::markdown_document& notes) {
  const std::string section = notes.section("The lines at fault");
  const std::vector<std::string_view> parts = base::split(section, '`');
  std::vector<std::string> pieces;
  for (std::size_t index = 1; index + 1 < parts.size(); index += 2)
    pieces.emplace_back(parts[index]);
  return pieces;
}

fs::path teaching_notes_path(const course::course& lessons, const course::lesson& lesson) {
  return lessons.root() / "solutions" / lesson.name / "teaching.md";
}

void check_slides_folder(const fs::path& folder) {
  if (fs::exists(folder) && !fs::exists(folder / slides_mark) &&
      !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw base::input_error(folder.string() +
                            " holds other things. Name a new folder for the slides.");
  if (!base::find_program("pandoc"))
    throw base::input_error(
        "slides need pandoc. Install the package of that name, from apt or conda-forge.");
}

void write_slides(const course::course& lessons, std::span<const demonstration> shown,
                  const fs::path& folder, const fs::path& assets) {
  check_slides_folder(folder);
  base::replace_file(folder / slides_mark, "");
  remove_decks(folder);
  base::replace_file(folder / "slides.css", base::read_file(assets / "timeline.css") +
                                                base::read_file(assets / "slides.css"));
  std::string index = "% Ferry: slides and notes\n";
  for (const demonstration& each : shown) {
    const std::string page = base::plain_text(
        base::try_read_file(teaching_notes_path(lessons, *each.lesson)).value_or(""));
    const report::markdown_document notes(page);
    base::replace_file(folder / (each.lesson->name + ".md"),
                       deck(lessons, each, folder, assets).markdown(notes));
    index +=
        fmt::format("\n## [{}]({}.html)\n", literal(each.lesson->heading()), each.lesson->name);
    for (const std::string_view heading : teaching_headings) {
      if (const std::string section = notes.section(heading); !section.empty())
        index += fmt::format("\n### {}\n\n{}\n", heading, section);
    }
  }
  base::replace_file(folder / "index.md", index);
  run_pandoc(folder, "index", "html");
  base::in_parallel(shown.size(), [&](std::size_t position) {
    run_pandoc(folder, shown[position].lesson->name, "dzslides");
  });
}

}  // namespace ferry::classroom
