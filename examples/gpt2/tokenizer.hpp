/* GPT-2's byte-pair encoding, from a checkpoint's vocab.json and merges.txt. */
#pragma once

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <regex>
#include <string>
#include <vector>

inline std::ifstream open_file(const std::string &path) {
  std::ifstream file(path);
  if (!file)
    throw std::runtime_error(path + " cannot be read");
  return file;
}

class tokenizer {
public:
  explicit tokenizer(const std::string &folder)
      : ids_(nlohmann::json::parse(open_file(folder + "/vocab.json"))) {
    /* The files write each byte as a printable character, in UTF-8. */
    for (int byte = 0, next = 256; byte < 256; byte++) {
      int code = (byte > 32 && byte < 127) || (byte > 160 && byte != 173) ? byte : next++;
      letters_.push_back(code < 128
                             ? std::string(1, char(code))
                             : std::string{char(0xc0 | code >> 6), char(0x80 | (code & 63))});
      bytes_[letters_.back()] = char(byte);
    }
    for (const auto &[piece, id] : ids_)
      pieces_[id] = piece;
    std::ifstream merges = open_file(folder + "/merges.txt");
    for (std::string line; std::getline(merges, line);)
      ranks_.emplace(line.substr(0, line.find('\r')), ranks_.size());
  }

  /* Any character beyond ASCII counts as a letter. */
  std::vector<int64_t> encode(const std::string &text) const {
    static const std::regex words(R"('(?:[stmd]|re|ve|ll)| ?[^\x00-@\[-`{-\x7f]+| ?[0-9]+)"
                                  R"(| ?[!-/:-@\[-`{-~]+|\s+(?!\S)|[\s\S])");
    std::vector<int64_t> tokens;
    for (std::sregex_iterator word(text.begin(), text.end(), words), end; word != end; ++word)
      for (const std::string &piece : merge(word->str()))
        tokens.push_back(ids_.at(piece));
    return tokens;
  }

  std::string decode(int64_t token) const {
    const std::string &piece = pieces_.at(token);
    std::string text;
    for (size_t at = 0, length = 0; at < piece.size(); at += length) {
      length = piece[at] & 0x80 ? 2 : 1;
      text += bytes_.at(piece.substr(at, length));
    }
    return text;
  }

private:
  std::vector<std::string> merge(const std::string &word) const {
    std::vector<std::string> pieces;
    for (char byte : word)
      pieces.push_back(letters_[static_cast<unsigned char>(byte)]);
    for (;;) {
      auto best = pieces.end();
      size_t lowest = SIZE_MAX;
      for (auto left = pieces.begin(); left + 1 != pieces.end(); ++left)
        if (auto rank = ranks_.find(left[0] + ' ' + left[1]);
            rank != ranks_.end() && rank->second < lowest) {
          lowest = rank->second;
          best = left;
        }
      if (best == pieces.end())
        return pieces;
      best[0] += best[1];
      pieces.erase(best + 1);
    }
  }

  std::map<std::string, int64_t> ids_;
  std::map<int64_t, std::string> pieces_;
  std::map<std::string, size_t> ranks_;
  std::vector<std::string> letters_;
  std::map<std::string, char> bytes_;
};
