/// @file
/// Jobs that start and end in host memory. Their first and last steps are transfer_part()'s.
#pragma once

#include "benchmarks/roster.hpp"

namespace histeq {

/// The kind of host memory that a trip copies from and to.
enum class Memory : std::uint8_t { pageable, pinned };

/// What uploads and downloads.
Part transfer_part(const Target& target);

/// Uploads the inputs that none of `links` makes, runs them all, and downloads the outputs of the
/// last `results` of them.
Job round_trip(std::span<const Job> links, std::size_t results, Memory memory);

/// Only the transfers of a job on the host: its first buffer goes up and its last comes down, both
/// pinned, one after the other or `at_once`.
Job transfers_alone(const Job& job, bool at_once);

}  // namespace histeq
