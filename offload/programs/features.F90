! One OpenMP feature to a case, for verify's table. -DWITH_name compiles one in, and
! `./program name` runs it.
module features
  implicit none
#ifdef WITH_shared
  !$omp requires unified_shared_memory
#endif
  type scaler
    integer :: factor
    integer, allocatable :: values(:)
  end type
#ifdef WITH_declare
  integer :: offset = 1
  !$omp declare target(offset)
#endif
contains
#ifdef WITH_declare
  integer function shifted(number)
    !$omp declare target
    integer, intent(in) :: number
    shifted = number + offset
  end function
#endif

#ifdef WITH_runtime
  ! Fortran's runtime allocates the copy, and fills it.
  integer function last_of_a_copy(numbers)
    !$omp declare target
    integer, intent(in) :: numbers(:)
    integer, allocatable :: copy(:)
    allocate(copy, source=numbers)
    last_of_a_copy = copy(size(copy))
  end function
#endif

  logical function is_right(feature)
    character(*), intent(in) :: feature
    integer :: i, total, squares(100)
    integer, pointer :: heap
    real(8) :: x
    type(scaler) :: scaling
    total = 0
    is_right = .false.
    select case (feature)
#ifdef WITH_loop
    case ('loop')
      !$omp target teams distribute parallel do map(from: squares)
      do i = 1, 100
        squares(i) = i * i
      end do
      is_right = squares(1) == 1 .and. squares(100) == 10000
#endif
#ifdef WITH_reduction
    case ('reduction')
      !$omp target teams distribute parallel do reduction(+: total)
      do i = 1, 100
        total = total + i
      end do
      is_right = total == 5050
#endif
#ifdef WITH_struct
    case ('struct')
      scaling = scaler(7, [(6, i = 1, 100)])
      !$omp target map(tofrom: scaling%factor, scaling%values)
      scaling%values(7) = scaling%values(7) * scaling%factor
      !$omp end target
      is_right = scaling%values(7) == 42
#endif
#ifdef WITH_declare
    case ('declare')
      offset = 2
      !$omp target update to(offset)
      !$omp target map(from: total)
      total = shifted(40)
      !$omp end target
      is_right = total == 42
#endif
#ifdef WITH_nowait
    case ('nowait')
      !$omp target map(tofrom: total) nowait depend(inout: total)
      total = total + 21
      !$omp end target
      !$omp target map(tofrom: total) nowait depend(inout: total)
      total = total * 2
      !$omp end target
      !$omp taskwait
      is_right = total == 42
#endif
#ifdef WITH_atomic
    case ('atomic')
      !$omp target parallel do map(tofrom: total)
      do i = 1, 100
        !$omp atomic
        total = total + 2
      end do
      is_right = total == 200
#endif
#ifdef WITH_maths
    case ('maths')
      x = 0.5d0
      !$omp target map(tofrom: x)
      x = sqrt(sin(x)**2 + cos(x)**2) + log(exp(x))
      !$omp end target
      is_right = abs(x - 1.5d0) < 1d-9
#endif
#ifdef WITH_print
    case ('print')
      !$omp target
      print *, 'printed 42'
      !$omp end target
      is_right = .true.
#endif
#ifdef WITH_runtime
    case ('runtime')
      squares = [(i * i, i = 1, 100)]
      !$omp target map(to: squares) map(from: total)
      total = last_of_a_copy(squares(:42))
      !$omp end target
      is_right = total == 42 * 42
#endif
#ifdef WITH_shared
    case ('shared')
      allocate(heap)
      heap = 6
      !$omp target
      heap = heap * 7
      !$omp end target
      is_right = heap == 42
#endif
    end select
  end function
end module

program main
  use features
  character(20) :: feature
  call get_command_argument(1, feature)
  if (.not. is_right(trim(feature))) stop 1
end program
