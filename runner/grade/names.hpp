/// @file
/// People's names, as files and spreadsheets spell them.
#pragma once

#include <optional>
#include <string>

namespace histeq::grade {

/// `bytes` as UTF-8, or nothing if they are not text in `encoding`.
/// @throws InputError if the system does not know that encoding.
std::optional<std::string> decoded(std::string_view bytes, const std::string& encoding = "UTF-8");

/// The same for "Lee, Ann", "ann_lee" and "Ann Lée".
std::wstring name_key(std::string_view name);

/// Its letters and digits, made small: the same for "Team 1" and "team1".
std::wstring letters_of(std::string_view name);

/// Whether a name in Canvas's download can be that of its gradebook, given that the ids are equal.
/// It runs names together in an order of its own, and older versions keep only ASCII.
bool canvas_names_agree(std::string_view in_file, std::string_view in_gradebook);

}  // namespace histeq::grade
