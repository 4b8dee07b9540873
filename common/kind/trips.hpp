/// @file
/// Jobs that start and end in host memory. Their first and last steps are transfer_program()'s.
#pragma once

#include "common/kind/scenario.hpp"

namespace histeq {

/// The type of host memory that a trip copies from and to.
enum class Memory : std::uint8_t { pageable, pinned };

/// What uploads and downloads.
Program transfer_program();

/// Uploads the inputs that none of `links` makes, runs them all, and downloads the outputs of the
/// last `results` of them.
Job round_trip(std::span<const Job> links, std::size_t results, Memory memory);

/// Only the transfers of a job on the host: its first buffer goes up and its last comes down, both
/// pinned, one after the other or `at_once`.
Job transfers_alone(const Job& job, bool at_once);

}  // namespace histeq
