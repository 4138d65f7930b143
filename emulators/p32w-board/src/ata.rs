//! An ATA port: the task file that its master and slave share.

use crate::drive::{Drive, Request};

const HEAD_SLAVE: u8 = 0x10;
const HEAD_LBA: u8 = 0x40;

#[derive(Default)]
pub struct Port {
    pub drives: [Option<Drive>; 2],
    /// By offset. 1 to 6 are the features, the count and the address.
    task_file: [u8; 7],
}

impl Port {
    fn selected(&mut self) -> Option<&mut Drive> {
        self.drives[usize::from(self.task_file[6] & HEAD_SLAVE != 0)].as_mut()
    }

    /// What is read when the selected drive is not there.
    fn floating(&self) -> u8 {
        if self.drives.iter().any(Option::is_some) {
            0xFF
        } else {
            0
        }
    }

    pub fn is_requesting(&self) -> bool {
        let mut drives = self.drives.iter().flatten();
        drives.any(|drive| drive.is_requesting)
    }

    /// Fills `bytes` as successive halfword reads of the data register would.
    pub fn read_data(&mut self, bytes: &mut [u8]) {
        let floating = self.floating();
        match self.selected() {
            None => bytes.fill(floating),
            Some(drive) if drive.is_8_bit => {
                bytes.fill(0xFF);
                for halfword in bytes.chunks_mut(2) {
                    drive.read_data(&mut halfword[..1]);
                }
            }
            Some(drive) => drive.read_data(bytes),
        }
    }

    /// Takes `bytes` as successive halfword writes of the data register.
    pub fn write_data(&mut self, bytes: &[u8]) {
        match self.selected() {
            None => {}
            Some(drive) if drive.is_8_bit => {
                for halfword in bytes.chunks(2) {
                    drive.write_data(&halfword[..1]);
                }
            }
            Some(drive) => drive.write_data(bytes),
        }
    }

    pub fn read(&mut self, register: usize) -> u8 {
        if register == 0 {
            let mut halfword = [0; 2];
            self.read_data(&mut halfword);
            return halfword[0];
        }
        let (floating, task_file) = (self.floating(), self.task_file);
        match (register, self.selected()) {
            (7 | 0xE, None) => 0,
            (_, None) => floating,
            (1, Some(drive)) => drive.error,
            (2..=6, _) => task_file[register],
            (7 | 0xE, Some(drive)) => {
                drive.is_requesting &= register != 7;
                drive.status()
            }
            _ => 0xFF,
        }
    }

    pub fn write(&mut self, register: usize, value: u8) {
        match register {
            0 => self.write_data(&[value, 0]),
            1..=6 => self.task_file[register] = value,
            7 => {
                let [_, features, count, low, middle, high, head] = self.task_file;
                let address = u32::from_le_bytes([low, middle, high, head & 0x0F]);
                let request = Request {
                    command: value,
                    features,
                    sectors: u32::from(count.wrapping_sub(1)) + 1,
                    first_sector: (head & HEAD_LBA != 0).then_some(address),
                };
                if let Some(drive) = self.selected() {
                    drive.obey(&request);
                }
            }
            _ => {}
        }
    }
}
