/* A step that is recorded once and replayed; see record.h for what it may do. */
#ifndef OMPTENSOR_CXX_RECORDING_HPP
#define OMPTENSOR_CXX_RECORDING_HPP

#include <exception>
#include <functional>
#include <omptensor/cxx/queue.hpp>

namespace ot {

class recording {
public:
  /* Runs `step` once. */
  recording(const queue &q, const std::function<void()> &step)
      : queue_(q), handle_(nullptr, ot_recording_release) {
    scope s(q.get());
    attempt first = {step, nullptr};
    handle_.reset(ot_record(s, run, &first));
    if (first.thrown)
      std::rethrow_exception(first.thrown);
    s.check();
  }

  void replay(int64_t count = 1) const {
    scope s(queue_.get());
    ot_replay(s, handle_.get(), count);
    s.check();
  }

private:
  struct attempt {
    const std::function<void()> &step;
    std::exception_ptr thrown;
  };

  /* An exception must not pass through the library. */
  static ot_status run(ot_scope *s, void *context) noexcept {
    auto *first = static_cast<attempt *>(context);
    try {
      first->step();
      return OT_OK;
    } catch (...) {
      first->thrown = std::current_exception();
      return ot_scope_fail(s, OT_BAD_ARGUMENT, "the step threw an exception");
    }
  }

  queue queue_;
  std::unique_ptr<ot_recording, void (*)(ot_recording *)> handle_;
};

} // namespace ot

#endif
