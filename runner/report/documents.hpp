/// @file
/// Runs pandoc.
#pragma once

#include "runner/report/programs.hpp"

namespace histeq::report {

/// `report.html` and `report.docx`, from the `report.md` and the figures in `folder`.
/// @throws InputError with pandoc's message.
Files make_documents(const fs::path& folder);

}  // namespace histeq::report
