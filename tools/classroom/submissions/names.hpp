// How the learning systems write people's names.
#pragma once

#include <set>
#include <string>

namespace ferry::classroom {

// Folded, and without spaces and punctuation.
std::string squashed(const std::string& text);

// How Canvas may write the name, as "byronada": where the family name begins is not known.
std::set<std::string> canvas_spellings(const std::string& name);

// Whether a download's name for someone can stand for the roster's. Each system orders the words in
// its own way, and may drop accents, or every letter outside ASCII.
bool names_agree(const std::string& downloaded, const std::string& listed);

}  // namespace ferry::classroom
