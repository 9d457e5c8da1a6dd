// Preloaded, this kills the first process at its Nth change to a file. A write
// gets half way first.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static pid_t first;
static int left;

__attribute__((constructor)) static void start(void) {
  first = getpid();
  left = atoi(getenv("KILL_AT"));
  unsetenv("LD_PRELOAD");
}

static int isDue(void) { return getpid() == first && --left == 0; }
#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

ssize_t write(int file, const void *bytes, size_t size) {
  struct stat status;
  if (file > 2 && fstat(file, &status) == 0 && status.st_nlink > 0 && S_ISREG(status.st_mode)) {
    if (isDue())
      raise(SIGKILL);
    if (isDue()) {
      REAL(write)(file, bytes, size / 2);
      raise(SIGKILL);
    }
  }
  return REAL(write)(file, bytes, size);
}

int rename(const char *from, const char *to) {
  if (isDue())
    raise(SIGKILL);
  return REAL(rename)(from, to);
}

int remove(const char *path) {
  if (isDue())
    raise(SIGKILL);
  return REAL(remove)(path);
}
