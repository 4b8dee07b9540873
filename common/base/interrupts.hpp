/// @file
/// Ctrl-C waits for the files that are being written, so that it leaves no half of one behind.
#pragma once

namespace histeq {

/// From now on, a signal that would end the process first waits for each DeferInterrupts.
void finish_writes_when_interrupted();

/// Held over a short step that must be finished or undone. It may be nested.
class DeferInterrupts {
 public:
  /// Never returns if the process is already ending.
  DeferInterrupts();
  DeferInterrupts(const DeferInterrupts&) = delete;
  DeferInterrupts& operator=(const DeferInterrupts&) = delete;
  ~DeferInterrupts();
};

}  // namespace histeq
