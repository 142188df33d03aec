#include "classroom/submissions/names.hpp"

#include <algorithm>

#include "base/spellings.hpp"

namespace ferry::classroom {
namespace {

std::string sorted_ascii_letters(std::string text) {
  std::erase_if(text,
                [](unsigned char letter) { return letter >= 128 || base::is_punctuation(letter); });
  std::ranges::sort(text);
  return text;
}

}  // namespace

std::string squashed(const std::string& text) {
  std::string kept = base::folded(text);
  std::erase_if(kept, base::is_punctuation);
  return kept;
}

std::set<std::string> canvas_spellings(const std::string& name) {
  const std::string words = base::spoken(name);
  std::set<std::string> all{squashed(words)};
  for (std::size_t cut = words.find(' '); cut != std::string::npos; cut = words.find(' ', cut + 1))
    all.insert(squashed(words.substr(cut) + words.substr(0, cut)));
  return all;
}

bool names_agree(const std::string& downloaded, const std::string& listed) {
  const std::string plain = squashed(base::without_accents(downloaded));
  const std::set<std::string> spellings = canvas_spellings(base::without_accents(listed));
  if (listed.empty() || spellings.contains(plain)) return true;
  // An older Moodle puts the group's name before each member's.
  for (std::size_t dash = downloaded.find('-'); dash != std::string::npos;
       dash = downloaded.find('-', dash + 1)) {
    if (base::spoken(downloaded.substr(dash + 1)) == base::spoken(listed)) return true;
  }
  const bool ascii = std::ranges::all_of(downloaded, [](unsigned char each) { return each < 128; });
  return ascii && sorted_ascii_letters(plain) == sorted_ascii_letters(base::folded(listed));
}

}  // namespace ferry::classroom
