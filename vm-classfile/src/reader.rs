//! A cursor over big-endian bytes.

/// The bytes ended too early.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Truncated;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader<'a> {
    pub rest: &'a [u8],
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes }
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], Truncated> {
        self.rest.split_off(..length).ok_or(Truncated)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Truncated> {
        let (first, rest) = self.rest.split_first_chunk().ok_or(Truncated)?;
        self.rest = rest;
        Ok(*first)
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8, Truncated> {
        self.array().map(u8::from_be_bytes)
    }

    #[inline]
    pub fn u16(&mut self) -> Result<u16, Truncated> {
        self.array().map(u16::from_be_bytes)
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32, Truncated> {
        self.array().map(u32::from_be_bytes)
    }

    #[inline]
    pub fn i32(&mut self) -> Result<i32, Truncated> {
        self.array().map(i32::from_be_bytes)
    }

    /// A 16-bit count, then that many rows of `N` 16-bit columns.
    #[inline]
    pub fn table<const N: usize>(&mut self) -> Result<Table<'a, N>, Truncated> {
        let count = self.u16()?;
        self.rows(count.into())
    }

    #[inline]
    pub fn rows<const N: usize>(&mut self, count: usize) -> Result<Table<'a, N>, Truncated> {
        Ok(Table(self.take(count * N * 2)?.as_chunks().0.as_chunks().0))
    }
}

/// Rows of `N` 16-bit columns, the shape of most tables in a class file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Table<'a, const N: usize>(&'a [[[u8; 2]; N]]);

impl<'a, const N: usize> Table<'a, N> {
    /// The table that an attribute consists of; empty if that is cut short.
    pub fn of(body: &'a [u8]) -> Self {
        Reader::new(body).table().unwrap_or_default()
    }

    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = [u16; N]> + Clone + use<'a, N> {
        self.0.iter().map(|row| row.map(u16::from_be_bytes))
    }
}

impl<'a> Table<'a, 1> {
    pub fn values(self) -> impl ExactSizeIterator<Item = u16> + Clone + use<'a> {
        self.iter().map(|[value]| value)
    }
}
