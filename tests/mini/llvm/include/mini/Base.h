#ifndef MINI_BASE_H
#define MINI_BASE_H

constexpr int base = 100;

#endif
