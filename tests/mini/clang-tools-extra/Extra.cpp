int extra()
{
    return 7;
}
