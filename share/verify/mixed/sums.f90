module sums
  use iso_c_binding
  implicit none
  interface
    integer(c_int) function square(number) bind(c)
      import :: c_int
      integer(c_int), value :: number
    end function square
  end interface
contains
  subroutine print_sum_of_squares(numbers, count) bind(c)
    integer(c_int), value :: count
    integer(c_int), intent(in) :: numbers(count)
    integer :: i
    print '(a, i0)', 'sum of squares ', sum([(square(numbers(i)), i = 1, count)])
  end subroutine print_sum_of_squares
end module sums
