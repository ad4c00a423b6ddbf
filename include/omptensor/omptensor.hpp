/* omptensor for C++17: owning handles, operators and exceptions. It only calls the C interface, and
   adds no launch and no copy. */
#ifndef OMPTENSOR_OMPTENSOR_HPP
#define OMPTENSOR_OMPTENSOR_HPP

#include <omptensor/cxx/elementwise.hpp>
#include <omptensor/cxx/fft.hpp>
#include <omptensor/cxx/files.hpp>
#include <omptensor/cxx/functions.hpp>
#include <omptensor/cxx/linalg.hpp>
#include <omptensor/cxx/recording.hpp>
#include <omptensor/cxx/sorting.hpp>

#endif
