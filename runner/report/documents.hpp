/// @file
/// Runs pandoc.
#pragma once

#include "runner/report/draft.hpp"

namespace histeq::report {

/// `report.html` and `report.docx`, from a draft and the figures in `folder`.
/// @throws InputError with pandoc's message.
Files make_documents(const fs::path& folder, const Draft& draft);

}  // namespace histeq::report
