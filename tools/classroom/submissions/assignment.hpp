// What is set, and what it is worth. docs/assignments.md explains the file.
#pragma once

#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/submissions/class_drill.hpp"
#include "classroom/submissions/late_policy.hpp"
#include "course/course.hpp"

namespace ferry::classroom {

// To four decimals, so that three thirds make a whole.
inline double rounded_points(double points) { return std::round(points * 10'000) / 10'000; }

struct assigned_lesson {
  const course::lesson* lesson;
  std::map<std::string, double> points;  // by check

  [[nodiscard]] double max_score() const;
};

// A part that the teacher marks, such as a written explanation.
struct hand_marked_part {
  std::string name;
  double points = 0;
};

struct assignment {
  std::string title = "Ferry";
  std::string column{};  // the gradebook's heading for it, if that is not the title
  late_policy late{};
  std::vector<assigned_lesson> lessons{};  // with a drill, the last of them is any_drill()
  std::optional<class_drill> drill{};
  std::vector<hand_marked_part> by_hand{};

  [[nodiscard]] double max_score() const;
};

// `list` is as --lessons takes it, and every lesson if it is empty. These throw input_error.
assignment assignment_of(const course::course& lessons, const std::string& list);
// The lessons and ranges that such a list names.
std::vector<std::string> lesson_list_items(const std::string& list);
// `ferry` is the folder that has drills/.
assignment load_assignment(const course::course& lessons, const fs::path& ferry,
                           const fs::path& file);
// Without lateness and hand-marked parts, which a hosted autograder's own service deals with.
// It refuses a drill, as Ferry is not told whose submission it is.
assignment as_hosted(assignment whole);
// That of `file`, or of `list` if no file is named.
inline assignment choose_assignment(const course::course& lessons, const fs::path& ferry,
                                    const fs::path& file, const std::string& list) {
  return file.empty() ? assignment_of(lessons, list) : load_assignment(lessons, ferry, file);
}

}  // namespace ferry::classroom
