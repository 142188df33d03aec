// The learner's loop: ask, run the starter, then check each save.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "app/commands.hpp"
#include "app/watch/background_check.hpp"
#include "app/watch/pager.hpp"
#include "app/watch/save_watcher.hpp"
#include "app/watch/screens.hpp"
#include "app/watch/step.hpp"
#include "app/watch/terminal.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "report/markdown/pages.hpp"
#include "report/terminal/progress_text.hpp"
#include "report/terminal/verdict_text.hpp"

namespace ferry::app {
namespace {

class loop {
 public:
  loop(command_context& context, const course::lesson& first)
      : context_(context), notice_(no_measuring_notice(context)), old_notify_(context.notify) {
    context_.notify = [this](const std::string& warning) { warning_ = base::printable(warning); };
    enter(first);
  }
  loop(const loop&) = delete;
  loop& operator=(const loop&) = delete;
  ~loop() { context_.notify = old_notify_; }

  void run() {
    while (base::interruption() == 0) {
      draw();
      const int pressed = terminal_.read_key(std::chrono::milliseconds(100));
      if (pressed == key_closed || (pressed == 'q' && view_ == view::lesson)) return;
      if (pressed != key_none) {
        press(pressed);
        needs_redraw_ = true;
      }
      if (watcher_ && watcher_->saved()) {
        state_.now = stage::working;
        start_check();
      }
      if (check_ && check_->finished()) finish_check();
    }
  }

 private:
  enum class view { lesson, list, page };

  [[nodiscard]] bool can_measure() const { return notice_.empty(); }

  void remember(const std::function<void(learner::lesson_progress&)>& change) {
    if (context_.common.recorded) return;
    context_.work.update([&](learner::progress& progress) {
      progress.current = state_.lesson->name;
      change(progress.lessons[state_.lesson->name]);
    });
  }

  void enter(const course::lesson& lesson) {
    check_.reset();
    const learner::lesson_progress stored = context_.work.load().lessons[lesson.name];
    state_ = {.lesson = &lesson,
              .can_measure = can_measure(),
              .now = stored.prediction || lesson.drill ? stage::working : stage::predicting,
              .hints = std::min(stored.hints_seen, lesson.hints.size()),
              .starter = context_.starter_verdict(lesson)};
    view_ = view::lesson;
    remember([](learner::lesson_progress&) {});
    context_.own_answer(lesson);
    watcher_.emplace(context_.work.answer_path(lesson));
    // It compiles while the question is being read.
    start_check();
    if (!state_.untouched) {
      state_.now = stage::working;
    } else if (stored.prediction && !stored.fault_named && stored.hints_seen == 0 &&
               state_.asks_for_fault()) {
      state_.now = stage::naming_fault;
    }
  }

  void start_check() {
    check_.reset();
    next_lesson_build_.reset();
    state_.latest.reset();
    lesson_pager_ = {};
    needs_redraw_ = true;
    try {
      answer_ = context_.own_answer(*state_.lesson);
      state_.untouched = context_.lessons.is_starter(*state_.lesson, answer_.text);
      if (std::exchange(reconnect_, false)) {
        terminal_.restore();
        context_.drop_executor();
      }
      runner::executor* executor = context_.common.recorded ? nullptr : &context_.executor();
      check_.emplace(
          [this, executor, lesson = state_.lesson, answer = answer_](const base::task& task) {
            return check_answer(context_, executor, *lesson, answer, task);
          });
    } catch (const base::machine_error& error) {
      reconnect_ = true;
      no_verdict(error);
    } catch (const base::input_error& error) {
      no_verdict(error);
    }
  }

  void finish_check() {
    needs_redraw_ = true;
    try {
      const judge::evaluation evaluation = check_->take();
      state_.latest = evaluation.verdict;
      if (state_.untouched && evaluation.evidence.measured) state_.starter = evaluation.verdict;
      reconnect_ = (!context_.common.remote.empty() || context_.common.slurm.wanted) &&
                   evaluation.verdict.result == judge::outcome::inconclusive &&
                   !evaluation.evidence.measured;
      if (!context_.common.recorded) context_.work.note(*state_.lesson, answer_.text, evaluation);
      state_.best = context_.work.best(*state_.lesson, evaluation.verdict);
      if (evaluation.verdict.result == judge::outcome::pass && can_measure()) compile_ahead();
    } catch (const base::input_error& error) {
      no_verdict(error);
    }
    check_.reset();
  }

  // Builds the next starter while the learner reads the pass, so that its lesson starts sooner.
  void compile_ahead() {
    const course::lesson* next = context_.work.next_after(*state_.lesson);
    if (next == nullptr) return;
    next_lesson_build_.emplace([&executor = context_.executor(),
                                starter = context_.lessons.starter(*next)](const base::task& task) {
      executor.build(starter, task);
      return judge::evaluation{};
    });
  }

  void no_verdict(const std::exception& error) { state_.latest.emplace().withhold(error.what()); }

  void press(int pressed) {
    warning_.clear();
    any_key_pressed_ = true;
    if (view_ != view::lesson &&
        (pressed == 'q' || pressed == key_escape || pressed == (view_ == view::list ? 'l' : 'p'))) {
      view_ = view::lesson;
    } else if (view_ == view::list) {
      press_in_list(pressed);
    } else if (view_ == view::page) {
      page_pager_.press(pressed);
    } else if (!press_before_verdict(pressed)) {
      press_in_lesson(pressed);
    }
  }

  // Returns whether the key answered a question, or went on from its answer.
  bool press_before_verdict(int pressed) {
    const course::lesson& lesson = *state_.lesson;
    const stage shown = state_.shown_stage();
    if (shown == stage::predicting || shown == stage::naming_fault) {
      const course::prediction& question =
          shown == stage::predicting ? lesson.question : lesson.fault.value();
      const auto chosen = static_cast<std::size_t>(pressed == '\n' ? 0 : pressed - '0');
      if (pressed != '\n' && (pressed < '1' || chosen > question.choices.size())) return false;
      state_.chosen = chosen;
      state_.now = shown == stage::predicting ? stage::reading_output : stage::reading_fault;
      remember([&](learner::lesson_progress& entry) {
        if (shown == stage::naming_fault) {
          entry.fault_named = true;
        } else {
          entry.prediction = chosen == 0 ? 0 : question.stored_as[chosen - 1];
        }
      });
    } else if (pressed == '\n' && shown != stage::working) {
      state_.now = shown == stage::reading_output && state_.asks_for_fault() ? stage::naming_fault
                                                                             : stage::working;
    } else {
      return false;
    }
    lesson_pager_ = {};
    return true;
  }

  void press_in_lesson(int pressed) {
    const course::lesson& lesson = *state_.lesson;
    if (pressed == 'h' && state_.now != stage::predicting && state_.now != stage::naming_fault) {
      state_.now = stage::working;
      state_.hints = std::min(state_.hints + 1, lesson.hints.size());
      remember([&](learner::lesson_progress& entry) { entry.hints_seen = state_.hints; });
    } else if (pressed == 'r') {
      start_check();
    } else if (pressed == 'n') {
      if (const course::lesson* next = context_.work.next_after(lesson)) enter(*next);
    } else if (pressed == 'l') {
      view_ = view::list;
      selected_lesson_ =
          static_cast<std::size_t>(std::ranges::find(order_, &lesson) - order_.begin());
    } else if (pressed == 'p' || (pressed == 's' && context_.lessons.has_solution(lesson))) {
      view_ = view::page;
      solution_page_ = pressed == 's';
      page_pager_ = {};
    } else {
      lesson_pager_.press(pressed);
    }
  }

  void press_in_list(int pressed) {
    if (pressed == key_down || pressed == 'j')
      selected_lesson_ = (selected_lesson_ + 1) % order_.size();
    if (pressed == key_up || pressed == 'k')
      selected_lesson_ = (selected_lesson_ + order_.size() - 1) % order_.size();
    if (pressed == '\n') enter(*order_[selected_lesson_]);
  }

  // The rows that are left beside `fixed`. The cursor rests on a row of its own.
  static std::size_t room_beside(const std::string& fixed, const report::style& style) {
    constexpr std::size_t fewest_rows = 4;
    const std::size_t taken = style.rows_of(fixed) + 1;
    return std::max(terminal::rows(), taken + fewest_rows) - taken;
  }

  std::string page_screen(const report::style& style) {
    const auto keys = [&](bool ended) {
      return keys_line({{"space", ended ? "(the end)" : "more"},
                        {"b", "back"},
                        {"arrows", "scroll"},
                        {"q", "close"}},
                       style);
    };
    const std::string shown = page_pager_.window(
        report::page_text(context_.lessons, *state_.lesson, solution_page_, style),
        room_beside(keys(true), style), style);
    return shown + keys(page_pager_.ended());
  }

  // The top and the keys stay in place, and what lies between them scrolls if it must.
  std::string screen(const report::style& style) {
    if (view_ == view::page) return page_screen(style);
    std::string top = banner(context_, can_measure(), style);
    if (view_ == view::list) {
      return list_screen(top + "\n",
                         report::lesson_list(context_.work, *order_[selected_lesson_], style),
                         terminal::rows(), style);
    }
    if (!any_key_pressed_ || state_.now == stage::predicting)
      top = notice_text(notice_, style) + top;
    std::string bottom = lesson_keys(context_, state_, style);
    if (!warning_.empty()) bottom += style.wrap(style.paint(report::text_colour::yellow, warning_));
    const std::size_t rows = room_beside(top + bottom, style);
    const std::string body = lesson_body(state_, rows, style);
    if (style.rows_of(body) <= rows)
      return top + (style.rows_of(body) < rows ? "\n" : "") + body + bottom;
    // The blank line that begins `bottom` says that there is more.
    const std::string shown = lesson_pager_.window(body, rows, style);
    return top + shown +
           style.paint(report::text_colour::cyan,
                       lesson_pager_.ended() ? "  -- b: back --" : "  -- space: more --") +
           bottom;
  }

  void draw() {
    const report::style style = report::style::of(STDOUT_FILENO);
    const std::pair size{style.width, terminal::rows()};
    const bool resized = std::exchange(size_, size) != size;
    if (std::exchange(needs_redraw_, false) || resized) terminal::show(screen(style));
    if (!check_ || view_ != view::lesson || state_.now == stage::predicting) return;
    const double seconds = check_->elapsed().count();
    const std::string line =
        fmt::format("  {} {}, {:.0f} s", R"(|/-\)"[static_cast<int>(seconds * 8) % 4],
                    check_ -> stage(), seconds);
    terminal::show_status(line.substr(0, style.width - 1));
  }

  command_context& context_;
  std::vector<const course::lesson*> order_ = context_.work.lessons_and_drills();
  std::string notice_;  // why nothing is measured; connecting may ask a question, so it comes first
  learner::workspace::notifier old_notify_;
  terminal terminal_;
  std::string warning_;
  lesson_state state_;
  base::answer_file answer_;
  std::optional<save_watcher> watcher_;
  view view_ = view::lesson;
  std::size_t selected_lesson_ = 0;
  pager lesson_pager_;
  pager page_pager_;
  bool any_key_pressed_ = false;  // so the notice has been read, and can make room
  bool solution_page_ = false;
  bool reconnect_ = false;
  bool needs_redraw_ = true;
  std::pair<std::size_t, std::size_t> size_;
  std::optional<background_check> check_;
  std::optional<background_check>
      next_lesson_build_;  // never runs during a check, which it would disturb
};

}  // namespace

int watch_command(command_context& context, const watch_options& options) {
  const course::lesson& first = context.lesson_or_current(options.lesson);
  if (!terminal::is_available()) return plain_step(context, first);
  loop(context, first).run();
  command_context::print(fmt::format("Your work is in {}. Run `{}` to continue.\n",
                                     learner::shown_path(context.work.folder()), own_name()));
  return exit_done;
}

}  // namespace ferry::app
