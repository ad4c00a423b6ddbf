/* Errors, queues and scopes. */
#ifndef OMPTENSOR_CXX_QUEUE_HPP
#define OMPTENSOR_CXX_QUEUE_HPP

#include <memory>
#include <omptensor/omptensor.h>
#include <stdexcept>
#include <string>
#include <utility>

namespace ot {

class error : public std::runtime_error {
public:
  error(ot_status status, const std::string &message)
      : std::runtime_error(message), status_(status) {}
  ot_status status() const noexcept { return status_; }

private:
  ot_status status_;
};

/* For calls of the C interface. */
class scope {
public:
  explicit scope(ot_queue *q) : handle_(ot_scope_open(q), ot_scope_close) {
    if (!q)
      throw error(OT_BAD_ARGUMENT, "no operand is a tensor with a value");
    if (!handle_)
      throw std::bad_alloc();
  }
  operator ot_scope *() const noexcept { return handle_.get(); }
  /* Throws its error, if it has one. */
  void check() const {
    if (ot_scope_status(*this) != OT_OK)
      throw error(ot_scope_status(*this), ot_scope_message(*this));
  }

private:
  std::unique_ptr<ot_scope, ot_status (*)(ot_scope *)> handle_;
};

/* Copies share one queue. Its tensors may outlive them all. */
class queue {
public:
  /* `device` is as for ot_queue_open. */
  explicit queue(const char *device = nullptr) : queue(std::in_place, ot_queue_open(device)) {}
  /* Takes over a queue that was opened in C. */
  queue(std::in_place_t, ot_queue *opened) : handle_(opened, ot_queue_close) {
    if (!handle_)
      throw std::bad_alloc();
    scope(get()).check();
  }
  ot_queue *get() const noexcept { return handle_.get(); }
  std::string name() const { return ot_queue_device_name(get()); }
  int64_t counter(ot_counter which) const { return ot_queue_counter(get(), which); }
  void wait() const {
    if (ot_status status = ot_queue_wait(get()))
      throw error(status, ot_queue_message(get()));
  }

private:
  friend class tensor;
  explicit queue(std::nullptr_t, int) {}
  std::shared_ptr<ot_queue> handle_;
};

} // namespace ot

#endif
