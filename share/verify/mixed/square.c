int square(int number);

int square(int number)
{
    return number * number;
}
