// SPDX-License-Identifier: MIT
// A baseline for opening Chrome JSON: simdjson's On-Demand pass over five members of each entry.

#include <simdjson.h>

#include <chrono>
#include <cstdio>
#include <ctime>

int main(int, char **argv) {
  auto start = std::chrono::steady_clock::now();
  simdjson::padded_string text = simdjson::padded_string::load(argv[1]);
  simdjson::ondemand::parser parser;
  simdjson::ondemand::document document = parser.iterate(text);
  double sum = 0;

  for (simdjson::ondemand::object entry : document["traceEvents"])
    for (simdjson::ondemand::field member : entry) {
      simdjson::ondemand::raw_json_string key = member.key();

      if (key == "ts" || key == "dur")
        sum += double(member.value());
      else if (key == "ph" || key == "name")
        sum += std::string_view(member.value()).size();
      else if (key == "tid")
        sum += member.value().raw_json_token().size();
    }

  std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  std::printf("pass_s %g\npass_cpu_s %g\nsum %g\n", wall.count(),
              double(std::clock()) / CLOCKS_PER_SEC, sum);
}
