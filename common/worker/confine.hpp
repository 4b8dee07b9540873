/// @file
/// What a worker gives up before it loads a stranger's code.
#pragma once

namespace histeq {

/// For good, this process and its threads can start no other process, open no network socket,
/// trace nothing, and keep no memory where it would not be counted. @throws KitError.
void confine_this_process();

}  // namespace histeq
