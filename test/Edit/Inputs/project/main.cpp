#include "kernels.h"

int main(int count, char **) { wrap(nullptr, count, 7); }
