void print_sum_of_squares(const int *numbers, int count);

int main(void)
{
    const int numbers[] = {1, 2, 3, 4};
    print_sum_of_squares(numbers, (int)(sizeof numbers / sizeof *numbers));
    return 0;
}
