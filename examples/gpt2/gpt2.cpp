/* gpt2 FOLDER PROMPT [COUNT]: continues a text with the likeliest tokens of a GPT-2 checkpoint,
   such as distilbert/distilgpt2. The folder has config.json, model.safetensors, vocab.json and
   merges.txt.

   The position and the tokens stay on the device, so one recorded step serves for the whole text.
 */
#include "tokenizer.hpp"

#include <cmath>
#include <iostream>
#include <omptensor/omptensor.hpp>

using ot::tensor;

class model {
public:
  model(const ot::queue &q, const std::string &folder, int64_t length)
      : places_(ot::arange(q, length)) {
    nlohmann::json config = nlohmann::json::parse(open_file(folder + "/config.json"));
    heads_ = config.at("n_head");
    for (const auto &[name, x] : ot::load(q, folder + "/model.safetensors"))
      weights_[name.substr(name.rfind("transformer.", 0) ? 0 : name.find('.') + 1)] =
          x.dtype() == OT_F32 ? x : x.cast(OT_F32);
    if (length > weight("wpe.weight").dim(0))
      throw std::runtime_error("the text would be longer than the model's context");
    width_ = weight("wte.weight").dim(1);
    for (int i = 0; i < 2 * config.at("n_layer").get<int>(); i++)
      caches_.push_back(ot::full(q, 0, OT_F32, {heads_, length, width_ / heads_}));
  }

  /* The logits that follow a token. It adds the token's keys and values to the caches. */
  tensor predict(const tensor &token, const tensor &position) const {
    tensor x = take(weight("wte.weight"), token, 0) + take(weight("wpe.weight"), position, 0);
    for (size_t layer = 0; layer < caches_.size() / 2; layer++) {
      std::string h = "h." + std::to_string(layer);
      x = x + linear(attend(linear(norm(x, h + ".ln_1"), h + ".attn.c_attn"), layer, position),
                     h + ".attn.c_proj");
      x = x + linear(gelu(linear(norm(x, h + ".ln_2"), h + ".mlp.c_fc")), h + ".mlp.c_proj");
    }
    return matmul(weight("wte.weight"), norm(x, "ln_f"));
  }

private:
  const tensor &weight(const std::string &name) const {
    if (!weights_.count(name))
      throw std::runtime_error("the checkpoint has no tensor " + name);
    return weights_.at(name);
  }

  tensor linear(const tensor &x, const std::string &name) const {
    return matmul(x, weight(name + ".weight")) + weight(name + ".bias");
  }

  tensor norm(const tensor &x, const std::string &name) const {
    return (x - x.mean()) / sqrt(x.var() + 1e-5) * weight(name + ".weight") +
           weight(name + ".bias");
  }

  static tensor gelu(const tensor &x) {
    return 0.5 * x * (1 + tanh(0.7978845608028654 * (x + 0.044715 * x.cube())));
  }

  tensor attend(const tensor &projected, size_t layer, const tensor &position) const {
    tensor qkv = projected.reshape({3, heads_, 1, -1});
    tensor is_new = (places_ == position).expand_dims(1);
    const tensor &keys = caches_[2 * layer], &values = caches_[2 * layer + 1];
    ot::assign_all({keys, values},
                   {where(is_new, qkv.chip(0, 1), keys), where(is_new, qkv.chip(0, 2), values)});
    tensor scores = matmul(qkv.chip(0, 0), keys.permute_dims({0, 2, 1})) / std::sqrt(keys.dim(2));
    return matmul(where(places_ <= position, scores, -INFINITY).softmax(), values)
        .reshape({width_});
  }

  ot::named_tensors weights_;
  std::vector<tensor> caches_;
  tensor places_;
  int64_t heads_, width_;
};

static void continue_text(const std::string &folder, const std::string &prompt, int64_t count) {
  tokenizer words(folder);
  std::vector<int64_t> start = words.encode(prompt);
  auto given = static_cast<int64_t>(start.size());
  if (!given || count < 1 || count > 1 << 20)
    throw std::runtime_error("the prompt must not be empty, and the count must be from 1 to 2^20");
  ot::queue q;
  model gpt(q, folder, given + count);
  tensor tokens = ot::from_host(q, start).pad({0, count}), places = ot::arange(q, given + count);
  tensor position = ot::full(q, 0, OT_I64, {});
  ot::recording step(q, [&] {
    tensor likeliest = gpt.predict(take(tokens, position, 0), position).argmax(0);
    ot::assign_all(
        {tokens, position},
        {where(places == position + 1 && places >= given, likeliest, tokens), position + 1});
  });
  step.replay(given + count - 2);
  for (int64_t token : tokens.to_vector<int64_t>())
    std::cout << words.decode(token);
  std::cout << '\n';
}

int main(int argc, char **argv) {
  try {
    if (argc < 3 || argc > 4)
      throw std::runtime_error("usage: gpt2 FOLDER PROMPT [COUNT]");
    continue_text(argv[1], argv[2], argc > 3 ? std::atoll(argv[3]) : 40);
    return 0;
  } catch (const std::exception &problem) {
    std::cerr << problem.what() << '\n';
    return 1;
  }
}
