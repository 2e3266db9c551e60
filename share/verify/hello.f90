program hello
  implicit none
  integer, allocatable :: numbers(:)
  integer :: i
  numbers = [(i, i = 1, 100)]
  print '(a, i0)', 'sum ', sum(numbers)
end program hello
