#include "course/drills/issued_drills.hpp"

#include "base/digest.hpp"
#include "base/errors.hpp"
#include "base/spellings.hpp"
#include "base/text.hpp"

namespace ferry::course {

fs::path issued_drills::note_for(const std::string& id) const {
  return store_.folder() / "students" / base::digest().add(base::comparable_id_or_name(id)).hex();
}

const lesson& issued_drills::issue(const drill_plan& plan, const std::vector<std::string>& ids) {
  const lesson& drill = store_.add(plan);
  fs::remove_all(drill.folder / "solution");
  for (const std::string& id : ids) {
    const std::string earlier = base::try_read_file(note_for(id)).value_or("");
    if (earlier.find(drill.name) == std::string::npos)
      base::replace_file(note_for(id), earlier + drill.name + "\n");
  }
  return drill;
}

const lesson& issued_drills::of_student(const std::string& id) const {
  if (!exist())
    throw base::input_error("--student is for a handout in which a teacher has set a drill");
  const std::string names = base::plain_text(base::try_read_file(note_for(id)).value_or(""));
  if (base::lines_of(names).size() > 1) {
    throw base::input_error("several students have the id \"" + id +
                            "\". Give your email address, or another id of yours.");
  }
  const lesson* drill = store_.find(std::string(base::trimmed(names)));
  if (drill == nullptr) {
    throw base::input_error("this handout has no drill for \"" + id +
                            "\". Give your id, login or email address as your teacher's roster has "
                            "it. If the roster has only names, give your full name.");
  }
  return *drill;
}

}  // namespace ferry::course
