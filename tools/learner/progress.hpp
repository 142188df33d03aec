// What a learner has done so far, and how that is stored.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace ferry::learner {

struct lesson_progress {
  std::string passed;     // the answer_key() of the answer that passed
  std::string passed_on;  // its GPU
  bool untraced = false;
  std::size_t hints_seen = 0;
  std::optional<std::size_t> prediction;  // a choice's `stored_as`; 0 if it was skipped
  std::string not_fully_checked{};       // the key of an answer that passed all that needs no trace
  std::map<std::string, double> best{};  // for each GPU, the least verdict::distance() of a pass
  std::size_t failed_checks = 0;         // of the learner's own edits, before the first pass
  bool fault_named = false;              // or that question was skipped
};

struct progress {
  std::string current;
  std::map<std::string, lesson_progress> lessons;  // also those that this course no longer has
  std::string drill{};                             // the one that was last worked on
};

std::string to_stored(const progress& progress);
// Nothing if `text` is damaged. @throws input_error naming `file`, if it is from a later Ferry.
std::optional<progress> read_progress(std::string_view text, const std::string& file);

}  // namespace ferry::learner
