// Runs a command, and writes its wall time, processor time and peak memory to a file as JSON.
//
// A child's peak starts at the size of the process that forked it, so Python cannot measure a
// program smaller than itself.

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

int main(int argc, char** argv) {
  if (argc < 4) {
    std::fputs("usage: measure RESULT LIMIT_SECONDS COMMAND...\n", stderr);
    return 2;
  }
  auto const start = std::chrono::steady_clock::now();
  pid_t const child = fork();
  if (child == 0) {
    alarm(static_cast<unsigned>(std::strtoul(argv[2], nullptr, 10)));  // which outlives the exec
    execvp(argv[3], argv + 3);
    std::perror(argv[3]);
    _exit(127);
  }
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
    std::perror("measure");
    return 1;
  }
  std::chrono::duration<double> const elapsed = std::chrono::steady_clock::now() - start;
  auto const in_seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
  };

  std::FILE* const result = std::fopen(argv[1], "w");
  if (result == nullptr ||
      std::fprintf(result, R"({"seconds": %.6f, "peak_bytes": %ld, "busy_seconds": %.6f})",
                   elapsed.count(), usage.ru_maxrss * 1024,
                   in_seconds(usage.ru_utime) + in_seconds(usage.ru_stime)) < 0 ||
      std::fclose(result) != 0) {
    std::perror(argv[1]);
    return 1;
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
