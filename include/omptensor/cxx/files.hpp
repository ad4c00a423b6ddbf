/* Files of many tensors: .npz and safetensors. */
#ifndef OMPTENSOR_CXX_FILES_HPP
#define OMPTENSOR_CXX_FILES_HPP

#include <map>
#include <omptensor/cxx/functions.hpp>

namespace ot {

using named_tensors = std::map<std::string, tensor>;

/* The ending of `path` chooses the format. */
inline void save(const std::string &path, const named_tensors &all) {
  std::vector<const char *> names;
  std::vector<tensor> tensors;
  for (const auto &[name, x] : all) {
    names.push_back(name.c_str());
    tensors.push_back(x);
  }
  std::vector<ot_tensor *> handles = detail::handles_of(tensors);
  scope s(tensors[0].queue().get());
  ot_save(s, path.c_str(), names.data(), OT_SPREAD(handles));
  s.check();
}

inline named_tensors load(const queue &q, const std::string &path) {
  scope owner(q.get());
  ot_file *file = ot_file_open(owner, path.c_str());
  owner.check();
  named_tensors all;
  for (int64_t i = 0; i < ot_file_count(file); i++) {
    const char *name = ot_file_name(file, i);
    all[name] = tensor::make(q, [&](ot_scope *s) { return ot_file_tensor(s, file, name); });
  }
  return all;
}

} // namespace ot

#endif
