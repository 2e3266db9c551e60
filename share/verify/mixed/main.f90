program main
  use sums
  implicit none
  if (square(12) /= 144) error stop 'C got or returned a wrong number'
end program main
